package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.cells.TextTable;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.hub.Tokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "token",
    description =
        "Create, list and revoke a hub's access tokens. Run it on the hub's machine. A"
            + " running hub applies the change at once.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace token create notebook --role read --expires 90d",
      "  millrace token list --data-dir /var/lib/millrace",
      "  millrace token revoke notebook"
    })
final class TokenCommand implements Subcommand {
  private enum Action {
    CREATE,
    LIST,
    REVOKE
  }

  @Parameters(
      index = "0",
      paramLabel = "create|list|revoke",
      description = "The action. `create` prints the new token, which cannot be shown again later.")
  Action action = Action.LIST;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "NAME",
      description =
          "The name of the token to create or revoke, such as the person or robot that uses"
              + " it. The hub's log shows this name.")
  @Nullable String name;

  @Option(
      names = "--role",
      paramLabel = "read|write|admin",
      description =
          "What the new token allows; `create` needs this option. `read` may list, query,"
              + " view, export and back up. `write` may also log data and set tags. `admin` may"
              + " also delete data and change plug-ins.")
  @Nullable String role;

  @Option(
      names = "--expires",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description =
          "How long the new token is valid. Give a number with the unit s, min, h, d, w or"
              + " y, such as 90d. Default: until it is revoked.")
  @Nullable Duration lifetime;

  @Option(
      names = "--host",
      paramLabel = "NAME",
      description =
          "A host name or address under which Rerun's viewer and catalog client reach the"
              + " hub. They send the new token only to the hosts that are named here. The option"
              + " may be repeated. Default: this machine's own name and addresses.")
  List<String> hosts = new ArrayList<>();

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description =
          "The hub's data directory, where its tokens are stored. Default:" + " ${DEFAULT-VALUE}.")
  Path directory = Path.of(StorageOptions.DEFAULT_DIRECTORY);

  @Spec @Nullable CommandSpec spec;

  @Override
  public int run(Services services, Terminal terminal) throws IOException {
    if (action != Action.CREATE) {
      new GivenOptions(requireNonNull(spec))
          .refuse(List.of("--role", "--expires", "--host"), "except with `token create`");
    }
    if ((name == null) != (action == Action.LIST)) {
      throw misuse(name == null ? "give the token's NAME" : "`token list` takes no NAME");
    }
    Tokens tokens = services.tokens();
    if (name == null) {
      list(tokens.list(directory), terminal);
    } else if (action == Action.CREATE) {
      Role chosen =
          Stream.of(Role.READ, Role.WRITE, Role.ADMIN)
              .filter(known -> known.toString().equalsIgnoreCase(role))
              .findAny()
              .orElseThrow(() -> misuse("give --role read, write or admin"));
      if (!Files.isDirectory(directory)) {
        terminal.note(
            directory
                + " does not exist yet, so the token is for a new hub that you start there; for an existing hub, give its --data-dir");
      }
      terminal.println(tokens.create(directory, name, chosen, lifetime, hosts));
    } else {
      tokens.revoke(directory, name);
      terminal.println("Revoked " + name + ".");
    }
    return 0;
  }

  private static void list(List<Tokens.Entry> entries, Terminal terminal) throws IOException {
    TextTable table =
        new TextTable(terminal.text(), "name", "role", "state", "created", "by", "expires");
    for (Tokens.Entry entry : entries) {
      table.row(
          entry.name(),
          entry.role().toString(),
          entry.state(),
          Instant.ofEpochSecond(entry.created()).toString(),
          entry.createdBy(),
          entry.expires() == null ? "never" : Instant.ofEpochSecond(entry.expires()).toString());
    }
    table.finish();
  }

  private ParameterException misuse(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }
}
