package dev.millrace.itests;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A small ext4 file system in an image file, which can lose power and fill up. It needs root,
 * {@code mkfs.ext4}, and {@code xfs_io} from xfsprogs.
 */
final class Volume implements AutoCloseable {
  /** Where it is mounted. */
  final Path root;

  private final Path image;

  Volume(Path root) throws IOException {
    this.root = Files.createDirectory(root);
    this.image = Path.of(root + ".img");
    Run.of("mkfs.ext4", "-q", "-m", 0, "-b", 4096, image, "64M").ok();
    mount();
  }

  /** Without the option, ext4 would cover for a program that renames a file it has not synced. */
  private void mount() {
    Run.of("mount", "-o", "loop,noauto_da_alloc", image, root).ok();
  }

  /**
   * Has the kernel throw away everything that it has not written to the device, and mounts what is
   * left. No process may have a file open on the volume.
   *
   * @param keepNames whether files that were created, renamed or deleted stay so, although their
   *     unsynced content is lost. A real power cut may go either way.
   */
  void cutPower(boolean keepNames) {
    Run.of("xfs_io", "-x", "-c", keepNames ? "shutdown -f" : "shutdown", root).ok();
    close();
    mount();
  }

  /** Whether a power cut really loses a file's unsynced content. */
  boolean losesUnsyncedData() throws IOException {
    Path witness = Files.writeString(root.resolve("witness"), "never synced");
    cutPower(true);
    return Files.size(witness) == 0;
  }

  /** Takes every free block, as another program on the machine might. */
  void fill() throws IOException {
    Path filler = root.resolve("filler");
    long most = filler.toFile().length() + root.toFile().getUsableSpace() - (64 << 10);
    // This fails if the hub has taken some of the room meanwhile, and the loop takes the rest.
    Run.of("fallocate", "-l", Math.max(1, most), filler);
    try (OutputStream out =
        Files.newOutputStream(filler, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      while (true) {
        out.write(new byte[4096]);
      }
    } catch (IOException full) {
      HubBench.require(full.getMessage().contains("No space left"), full.toString());
    }
  }

  void makeRoom() throws IOException {
    Files.deleteIfExists(root.resolve("filler"));
  }

  @Override
  public void close() {
    Run.of("umount", root).ok();
  }
}
