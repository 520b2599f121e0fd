package io.tidemark.invalidator.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.Counter;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.Invalidation;
import io.tidemark.protocol.TargetId;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records that real Debezium is hard to make write. Single quotes stand for double. */
class TranslatorTest {
  private static final String KEY = "{'id': 1}";

  private final Counter widened = new Counter();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {c:int}     | false | {'op':'c','after':{'c':7}}                                   | t:7         | insert
          {{{c:int}}} | false | {'op':'c','after':{'c':null}}                                | t:{null}    | insert
          {c}         | false | {'op':'c','after':{'c':7}}                                   | c:wide      | give its type
          {c:int}     | false | {'op':'c','after':{'c':'Bw=='}}                              | c:wide      | default encoding
          {c:int}     | false | {'op':'c','after':{'c':7.5}}                                 | c:wide      | default encoding
          {c:date}    | false | {'op':'c','after':{'c':9223372036854775807}}                 | c:wide      | default encoding
          {c:int}     | false | {'op':'c','after':{'C':7}}                                   | c:wide      | does not have it
          {c:text}    | false | {'op':'c','after':{'c':''}}                                  | c:wide      | came out empty
          {c:text}    | false | {'op':'c','after':{'c':'__debezium_unavailable_value'}}      | c:wide      | large value
          {id:int}    | false | {'op':'u','before':null,'after':{'id':1}}                    | t:1         | update
          {c:int}     | true  | {'op':'d','before':{'id':1,'c':0,'name':'x'}}                | t:0         | delete
          {c:int}     | true  | {'op':'d','before':{'id':1,'c':0,'name':''}}                 | c:wide      | only its key
          {c:int}     | false | {'op':'d','before':{'id':1,'c':7}}                           | c:wide      | only its key
          {c:int}     | false | {'op':'d','before':{'c':0},'source':{'connector':'mysql'}}   | t:0         | delete
          {c:int}     | false | {'op':'r','after':{'c':7},'source':{'snapshot':'true'}}      | t:7         | snapshot
          {c:int}     | false | {'op':'r','after':{'c':7},'source':{'snapshot':'last'}}      | c:wide      | what changed before
          {id:int}    | false | {'op':'d','before':{'id':0,'c':7}}                           | c:wide      | only its key
          {c:timestamp} | false | {'op':'c','after':{'c':9223372036825200000}}               | c:wide      | default encoding
          {c}         | false | {'schema':{'fields':[{'field':'after','fields':[{'field':'c','type':'int32','optional':true,'default':3}]}]},'payload':{'op':'c','after':{'c':3}}} | t:3 t:null | insert
          constant    | false | {'op':'t'}                                                   | t:constant  | truncate
          {c:int}     | false | {'id':1,'c':7}                                               | c:wide      | not a Debezium change
          {c:int}     | false | not json                                                     | c:wide      | not a Debezium change
          {c:int}     | false | ``                                                           | c:wide      | not a Debezium change
          {c:int}     | false |                                                              | c:wide      | without its delete
          {c}         | false | {'schema':{'fields':[{'field':'after','fields':[{'field':'c','type':'double'}]}]},'payload':{'op':'c','after':{'c':7.0}}} | c:wide | no one form
          """)
  void recordIsFilledInOrWidenedWithItsCause(
      String template, boolean fullRows, String value, String targets, String reason) {
    Translator translator = translator(template, fullRows);
    translator.add(record(value));

    assertThat(translator.take())
        .singleElement()
        .satisfies(
            event -> assertThat(targetsOf(event)).isEqualTo(targets),
            event -> assertThat(event.reason()).contains(reason));
    assertThat(widened.getCount()).isEqualTo(targets.equals("c:wide") ? 1 : 0);
  }

  @Test
  void batchIsWidenedOnceHoweverManyOfItsRecordsNeedIt() {
    Translator translator = translator("{c:int}", false);
    for (int i = 0; i < 3; i++) {
      translator.add(record("{'op':'u','after':{'c':%d}}".formatted(i)));
    }

    assertThat(translator.take())
        .map(TranslatorTest::targetsOf)
        .containsExactly("t:0", "t:1", "t:2", "c:wide");
    assertThat(translator.take()).isEmpty();
  }

  private Translator translator(String template, boolean fullRows) {
    Map<String, Object> mapping =
        Map.of(
            "topic",
            "t",
            "tags",
            List.of(template),
            "fullRows",
            fullRows,
            "otherwise",
            Map.of("caches", List.of("wide")));
    return new Translator(new ObjectMapper().convertValue(mapping, CdcSettings.class), widened);
  }

  private static ConsumerRecord<byte[], byte[]> record(String value) {
    return new ConsumerRecord<>("t", 0, 0, json(KEY), value == null ? null : json(value));
  }

  private static byte[] json(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }

  private static String targetsOf(Invalidation event) {
    return event.targets().stream()
        .map(target -> TargetId.of(target).toString())
        .collect(joining(" "));
  }
}
