package dev.millrace.hub.client;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.Table;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.hub.PluginStatus;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.journal.Backup;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.rrd.EnvelopeBatcher;
import dev.millrace.internal.rrd.EnvelopeEncoder;
import dev.millrace.internal.rrd.TableMessage;
import dev.millrace.internal.transport.Connections;
import dev.millrace.internal.transport.EnvelopeStream;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.internal.transport.Methods;
import dev.millrace.internal.transport.Ticket;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Export;

/** Calls a hub over gRPC. */
public final class GrpcHubClient implements HubClient {

  /** This is long, because a hub that is loading its journal answers late. */
  private static final int ANSWER_SECONDS = 120;

  private final String url;
  private final HubUrl place;
  private final @Nullable String usualToken;
  private final ManagedChannel channel;

  /**
   * Each client has its own event loop, so that closing the client ends the thread. Java delays its
   * exit by 0.3 s for a thread that waits on a socket.
   */
  private final EventLoopGroup loop;

  public GrpcHubClient(String url, @Nullable Path trusted, @Nullable String usualToken) {
    this.usualToken = usualToken;
    this.url = url;
    this.place = HubUrl.parse(url);
    NettyChannelBuilder builder = Connections.to(place, trusted);
    loop =
        new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("millrace-client", true), NioIoHandler.newFactory());
    channel = builder.eventLoopGroup(loop).channelType(NioSocketChannel.class).build();
  }

  @Override
  public boolean isLocal() {
    return place.isLoopback();
  }

  private Exchange start(
      MethodDescriptor<InputStream, InputStream> method, @Nullable String token) {
    Metadata headers = Methods.headers(token != null ? token : usualToken);
    CallOptions options =
        method.getType() == MethodDescriptor.MethodType.UNARY
            ? CallOptions.DEFAULT.withDeadlineAfter(ANSWER_SECONDS, TimeUnit.SECONDS)
            : CallOptions.DEFAULT.withOnReadyThreshold(1 << 20);
    return new Exchange(url, channel.newCall(method, options), headers);
  }

  @Override
  public Receipt send(ByteSource file, DamagePolicy onDamage, Consumer<InputException> warnings)
      throws InterruptedException {
    return upload(output -> Envelope.forEachIn(file, onDamage, warnings, output));
  }

  @Override
  public Receipt send(MessageSource source, DamagePolicy onDamage) throws InterruptedException {
    EnvelopeEncoder encoder = new EnvelopeEncoder(true);
    return upload(
        output ->
            source.drainTo(
                onDamage.sink(
                    message -> {
                      if (!(message instanceof Message.RaiseHorizon)) {
                        output.accept(encoder.encode(message));
                      }
                    })));
  }

  private Receipt upload(Consumer<Consumer<Envelope>> content) throws InterruptedException {
    AtomicLong sent = new AtomicLong();
    try (Exchange exchange = start(Methods.WRITE, null)) {
      try {
        content.accept(
            envelope -> {
              try {
                exchange.send(new EnvelopeStream(envelope));
                sent.incrementAndGet();
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new HubException("interrupted", false);
              }
            });
      } catch (InputException unreadable) {
        if (sent.get() > 0) {
          exchange.endSending();
          exchange.answer();
        }
        throw unreadable;
      }
      exchange.endSending();
      exchange.answer();
      Metadata trailers = exchange.trailers();
      return new Receipt(
          sent.get(),
          Methods.count(trailers, Methods.ACCEPTED),
          Methods.count(trailers, Methods.REFUSED),
          "true".equals(trailers.get(Methods.DURABLE)),
          trailers.containsKey(Methods.ACCEPTED),
          Methods.notes(trailers).stream().findFirst().orElse(null));
    }
  }

  @Override
  public Export export(Selection selection, Consumer<Message> output) throws InterruptedException {
    try (Exchange exchange = start(Methods.EXPORT, null)) {
      exchange.sendOnly(JsonCodec.write(selection));
      EnvelopeBatcher batcher = new EnvelopeBatcher(url);
      for (byte[] envelope = exchange.receive(); envelope != null; envelope = exchange.receive()) {
        batcher.add(envelope);
        batcher.take().decode(MessageBatch.Sink.strict(output));
      }
      return new Export(
          Methods.notes(exchange.trailers()), Methods.count(exchange.trailers(), Methods.REFUSED));
    }
  }

  @Override
  public QueryResult query(QueryRequest request) {
    return new RemoteResult(start(Methods.GET, null), Ticket.of(request));
  }

  @Override
  public QueryResult table(String name, Map<String, String> options) {
    return new RemoteResult(start(Methods.GET, null), Ticket.ofTable(name, options));
  }

  @Override
  public void keep(String name, Table table) throws InterruptedException {
    try (Exchange exchange = start(Methods.WRITE_TABLE, null)) {
      exchange.sendOnly(new TableMessage(name, table).toBytes());
      exchange.answer();
    }
  }

  @Override
  public Backup backup() throws InterruptedException {
    return new RemoteBackup(start(Methods.BACKUP, null));
  }

  @Override
  public void dropTable(String name, String token) throws InterruptedException {
    change(Methods.DROP_TABLE, name, token);
  }

  private <T> T ask(
      MethodDescriptor<InputStream, InputStream> method,
      Object request,
      @Nullable String token,
      Class<T> answer)
      throws InterruptedException {
    try (Exchange exchange = start(method, token)) {
      exchange.sendOnly(JsonCodec.write(request));
      return JsonCodec.read(exchange.answer(), answer);
    }
  }

  @Override
  public HubStatus status() throws InterruptedException {
    return ask(Methods.STATUS, Map.of(), null, HubStatus.class);
  }

  @Override
  public List<StoreStatus> stores(RecordingChoice choice) throws InterruptedException {
    return List.of(ask(Methods.STORES, choice, null, StoreStatus[].class));
  }

  @Override
  public List<String> entities(RecordingChoice choice) throws InterruptedException {
    return List.of(ask(Methods.ENTITIES, choice, null, String[].class));
  }

  @Override
  public List<String> tableNames() throws InterruptedException {
    return List.of(ask(Methods.TABLES, Map.of(), null, String[].class));
  }

  @Override
  public void tag(List<String> recordings, List<String> properties) throws InterruptedException {
    ask(Methods.TAG, new Methods.Tagging(recordings, properties), null, Object.class);
  }

  @Override
  public PluginStatus plugins() throws InterruptedException {
    return ask(Methods.PLUGINS, Map.of(), null, PluginStatus.class);
  }

  private String change(
      MethodDescriptor<InputStream, InputStream> method, String name, String token)
      throws InterruptedException {
    return ask(method, new Methods.Named(name), token, Methods.Named.class).name();
  }

  @Override
  public void setStrategy(String name, String token) throws InterruptedException {
    change(Methods.SET_STRATEGY, name, token);
  }

  @Override
  public void setSubscriber(String name, boolean running, String token)
      throws InterruptedException {
    change(running ? Methods.START_SUBSCRIBER : Methods.STOP_SUBSCRIBER, name, token);
  }

  @Override
  public String drop(String recording, String token) throws InterruptedException {
    return change(Methods.DROP, recording, token);
  }

  @Override
  public Map<String, Integer> drop(List<String> recordings, List<String> contents, String token)
      throws InterruptedException {
    return ask(
            Methods.DROP_ENTITIES,
            new Methods.Contents(recordings, contents),
            token,
            Methods.EntityCounts.class)
        .byRecording();
  }

  @Override
  public void dropAll(List<String> recordings, String token) throws InterruptedException {
    ask(Methods.DROP_ALL, new Methods.Dropping(recordings), token, Object.class);
  }

  @Override
  public String toJson(HubStatus status) {
    return PublicJson.of(status);
  }

  @Override
  public void close() {
    try {
      channel.shutdownNow().awaitTermination(1, TimeUnit.SECONDS);
      loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).await(1, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).addListener(ended -> {});
    }
  }
}
