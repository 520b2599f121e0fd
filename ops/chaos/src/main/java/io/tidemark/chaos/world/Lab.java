package io.tidemark.chaos.world;

import io.tidemark.chaos.plant.Plant;
import io.tidemark.chaos.reader.Control;
import io.tidemark.chaos.reader.ReadService;
import io.tidemark.chaos.reader.Remote;
import io.tidemark.stack.Faults;
import io.tidemark.stack.JavaServer;
import io.tidemark.stack.KafkaBroker;
import io.tidemark.stack.Ports;
import io.tidemark.stack.TcpProxy;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/** The processes that scenarios share, as they are slow to start: Kafka and the read services. */
public final class Lab implements AutoCloseable {
  /** These JVMs are gone before the optimising compiler repays the cores it takes. */
  static final List<String> QUICK_START =
      List.of(
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote");

  private static final String CLASS_PATH = "java.class.path";

  private final Owner owner = new Owner();
  final Path dir;
  final TcpProxy euToKafka;
  final KafkaBroker kafka;
  final Admin admin;
  List<Reader> readers = List.of();
  List<String> invalidatorOptions = List.of();
  private boolean readersArePlanted;

  /** A read service's process, and the way to talk to it. */
  public record Reader(String name, JavaServer process, Control control) {}

  public Lab(Path dir) {
    this.dir = dir;
    try {
      euToKafka = owner.own(TcpProxy.start(Ports.free(), new Faults()));
      kafka = owner.own(KafkaBroker.startBehind(dir, euToKafka));
      admin = owner.own(Admin.create(Map.of("bootstrap.servers", kafka.bootstrap())));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Gets ready for a scenario, in which the product has the bug {@code plant} if one is given. */
  public void prepare(@Nullable Plant plant) {
    Path forReaders = null;
    invalidatorOptions = List.of();
    if (plant != null) {
      Path folder = dir.resolve(plant.name()).resolve("planted");
      plant.writeTo(folder);
      if (plant.part() == Plant.Part.INVALIDATOR) {
        // A resource is looked for there before the jar.
        invalidatorOptions = List.of("-Xbootclasspath/a:" + folder);
      } else {
        forReaders = folder;
      }
    }
    if (readers.isEmpty() || readersArePlanted || forReaders != null) {
      replaceReaders(forReaders);
    }
  }

  /** A {@link JavaServer} takes this JVM's class path from the property. */
  private void replaceReaders(@Nullable Path planted) {
    readers.forEach(reader -> reader.process().close());
    readersArePlanted = planted != null;
    String usual = System.getProperty(CLASS_PATH);
    System.setProperty(CLASS_PATH, planted == null ? usual : planted + File.pathSeparator + usual);
    try {
      readers = Stream.of("eu-1", "eu-2", "us-1").map(this::startReader).toList();
    } finally {
      System.setProperty(CLASS_PATH, usual);
    }
  }

  private Reader startReader(String name) {
    List<String> options = new ArrayList<>(QUICK_START);
    options.addAll(List.of("-Xmx512m", "-Dsun.net.httpserver.nodelay=true"));
    JavaServer process =
        owner.own(JavaServer.start(dir, name, ReadService.class, options.toArray(String[]::new)));
    return new Reader(name, process, Remote.connect(process.port()));
  }

  @Override
  public void close() {
    owner.close();
  }
}
