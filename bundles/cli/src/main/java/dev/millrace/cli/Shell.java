package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.cli.output.Terminal;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.Hashtable;
import java.util.Objects;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;

/**
 * Runs the Gogo shell on standard input, until the input ends or says "exit". Gogo's bundles must
 * be running.
 */
final class Shell {
  private Shell() {}

  @SuppressWarnings("JdkObsolete") // OSGi takes a Dictionary
  static void run(ShellCommands commands, BundleContext context, Terminal terminal)
      throws IOException, InterruptedException {
    Hashtable<String, Object> properties = new Hashtable<>();
    properties.put(CommandProcessor.COMMAND_SCOPE, "millrace");
    properties.put(CommandProcessor.COMMAND_FUNCTION, ShellCommands.NAMES.toArray(new String[0]));
    ServiceRegistration<ShellCommands> registration =
        context.registerService(ShellCommands.class, commands, properties);
    CommandProcessor gogo = context.getService(context.getServiceReference(CommandProcessor.class));
    ServiceRegistration<Converter> converter =
        context.registerService(Converter.class, new BundleConverter(context), null);
    BufferedReader input =
        new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), UTF_8));
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    terminal.text().flush();
    terminal.tell(
        "Millrace's commands are "
            + String.join(", ", ShellCommands.NAMES)
            + ". `help NAME` explains one, and `exit` leaves the shell.");
    try (CommandSession session =
        gogo.createSession(
            InputStream.nullInputStream(), out, new FileOutputStream(FileDescriptor.err))) {
      // A * belongs to an entity filter, so Gogo must not expand it to file names.
      session.put(CommandSession.OPTION_NO_GLOB, true);
      for (String line = prompt(input, terminal);
          line != null && !line.strip().equals("exit");
          line = prompt(input, terminal)) {
        execute(session, line, terminal);
      }
      while (!session.jobs().isEmpty()) {
        Thread.sleep(20);
      }
    } finally {
      converter.unregister();
      registration.unregister();
    }
  }

  private static @Nullable String prompt(BufferedReader input, Terminal terminal)
      throws IOException {
    if (terminal.errIsScreen()) {
      terminal.errors().append("millrace> ").flush();
    }
    return input.readLine();
  }

  private static void execute(CommandSession session, String line, Terminal terminal)
      throws IOException {
    Object result;
    try {
      result = session.execute(line);
    } catch (Exception e) {
      terminal.error(Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName()));
      return;
    }
    if (result != null) {
      for (String part : session.format(result, Converter.INSPECT).toString().lines().toList()) {
        terminal.println(part);
      }
      terminal.text().flush();
    }
  }
}
