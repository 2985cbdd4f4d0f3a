<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>@name@</artifactId>
  <version>1.0.0</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- Millrace's jars. To move to a later release, copy them from its plugin-kit/common/lib. -->
    <millrace.lib>${project.basedir}/lib</millrace.lib>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.millrace</groupId>
      <artifactId>millrace-api</artifactId>
      <version>local</version>
      <scope>system</scope>
      <systemPath>${millrace.lib}/millrace-api.jar</systemPath>
    </dependency>
    <dependency>
      <groupId>dev.millrace</groupId>
      <artifactId>millrace-chunk</artifactId>
      <version>local</version>
      <scope>system</scope>
      <systemPath>${millrace.lib}/millrace-chunk.jar</systemPath>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
      <version>1.5.1</version>
      <scope>provided</scope>
    </dependency>

    <!-- The rest is for the tests only. -->
    <dependency>
      <groupId>dev.millrace</groupId>
      <artifactId>millrace-test-kit</artifactId>
      <version>local</version>
      <scope>system</scope>
      <systemPath>${millrace.lib}/millrace-test-kit.jar</systemPath>
    </dependency>
    <dependency>
      <groupId>dev.millrace</groupId>
      <artifactId>millrace-store</artifactId>
      <version>local</version>
      <scope>system</scope>
      <systemPath>${millrace.lib}/millrace-store.jar</systemPath>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>@name@</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <version>7.2.1</version>
        <extensions>true</extensions>
        <executions>
          <execution>
            <id>jar</id>
            <goals><goal>jar</goal></goals>
            <!-- The bundle gets a directory to itself, which Millrace can watch. -->
            <configuration><outputDir>${project.build.directory}/plugins</outputDir></configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
