<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>distribution</id>
  <formats><format>dir</format></formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>src/main/dist/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/main/dist/conf</directory>
      <outputDirectory>conf</outputDirectory>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <includes>
        <include>dev.millrace:millrace-launcher</include>
        <include>org.apache.felix:org.apache.felix.framework</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>bundles</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>org.apache.felix:org.apache.felix.framework</exclude>
        <!-- No bundles, or wrapped in one. -->
        <exclude>org.apache.arrow:*</exclude>
        <exclude>org.osgi:osgi.annotation</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
