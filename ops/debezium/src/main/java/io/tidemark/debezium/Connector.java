package io.tidemark.debezium;

import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Runs the connector in a properties file, and does with its records what Kafka Connect would. */
public final class Connector {
  private Connector() {}

  public static void main(String[] args) throws IOException {
    Properties settings = new Properties();
    try (Reader file = Files.newBufferedReader(Path.of(args[0]))) {
      settings.load(file);
    }
    Map<String, Object> kafka =
        Map.of("bootstrap.servers", settings.getProperty("bootstrap.servers"));
    try (Producer<String, String> producer =
            new KafkaProducer<>(kafka, new StringSerializer(), new StringSerializer());
        DebeziumEngine<ChangeEvent<String, String>> engine =
            DebeziumEngine.create(Json.class)
                .using(settings)
                .notifying(
                    (changes, committer) -> {
                      send(changes, producer);
                      for (ChangeEvent<String, String> change : changes) {
                        committer.markProcessed(change);
                      }
                      committer.markBatchFinished();
                    })
                .build()) {
      engine.run();
    }
  }

  private static void send(
      List<ChangeEvent<String, String>> changes, Producer<String, String> producer)
      throws InterruptedException {
    List<? extends Future<?>> answers =
        changes.stream()
            .map(
                change ->
                    producer.send(
                        new ProducerRecord<>(change.destination(), change.key(), change.value())))
            .toList();
    try {
      for (Future<?> answer : answers) {
        answer.get();
      }
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }
}
