package io.tidemark.chaos.world;

import io.tidemark.chaos.reader.Control;
import io.tidemark.chaos.reader.ReadService;
import io.tidemark.chaos.reader.Remote;
import io.tidemark.stack.Faults;
import io.tidemark.stack.JavaServer;
import io.tidemark.stack.KafkaBroker;
import io.tidemark.stack.Ports;
import io.tidemark.stack.TcpProxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;

/** The processes that scenarios share, as they are slow to start: Kafka and the read services. */
public final class Lab implements AutoCloseable {
  private final Owner owner = new Owner();
  final Path dir;
  final TcpProxy euToKafka;
  final KafkaBroker kafka;
  final Admin admin;
  final List<Reader> readers;

  /** A read service's process, and the way to talk to it. */
  public record Reader(String name, JavaServer process, Control control) {}

  public Lab(Path dir) {
    this.dir = dir;
    try {
      euToKafka = owner.own(TcpProxy.start(Ports.free(), new Faults()));
      kafka = owner.own(KafkaBroker.startBehind(dir, euToKafka));
      admin = owner.own(Admin.create(Map.of("bootstrap.servers", kafka.bootstrap())));
      readers = Stream.of("eu-1", "eu-2", "us-1").map(this::startReader).toList();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private Reader startReader(String name) {
    JavaServer process =
        owner.own(
            JavaServer.start(
                dir,
                name,
                ReadService.class,
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dsun.net.httpserver.nodelay=true"));
    return new Reader(name, process, Remote.connect(process.port()));
  }

  @Override
  public void close() {
    owner.close();
  }
}
