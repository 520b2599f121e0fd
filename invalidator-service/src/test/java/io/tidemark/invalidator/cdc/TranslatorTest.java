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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {c:boolean}       | mysql      | int16                      | 1                      | t:true
          {c:boolean}       | mysql      | int16                      | 0                      | t:false
          {c:boolean}       | mysql      | int16                      | 2                      | c:wide
          {c:boolean}       | mysql      |                            | 1                      | t:true
          {c:boolean}       | oracle     | string                     | 'Y'                    | c:wide
          {c:boolean}       | postgresql | io.debezium.time.Date      | 1                      | c:wide
          {c}               | mysql      | int16                      | 1                      | t:1 t:true
          {c}               | mariadb    | int16                      | 0                      | t:0 t:false
          {c}               | mysql      | int16                      | 7                      | t:7
          {c}               | mysql      | int32                      | 1                      | t:1
          {c}               | postgresql | int16                      | 1                      | t:1
          {c}               | mysql      | int64                      | -1                     | t:-1 t:18446744073709551615
          {c}               | mysql      | int32                      | -1                     | t:-1
          {c:integer}       | mysql      | int16                      | 1                      | t:1
          {c:integer}       | mysql      | boolean                    | true                   | c:wide
          {c:integer}       | mysql      | string                     | '007'                  | c:wide
          {c:integer}       | mysql      | string                     | '7'                    | t:7
          {c:integer}       | mysql      | io.debezium.time.Date      | 19000                  | c:wide
          {c:bigint}        | mysql      | Decimal(0)                 | 'AP//////////'         | t:18446744073709551615
          {c:integer}       | mysql      | Decimal(2)                 | 'B54='                 | c:wide
          {c:text}          | postgresql | int64                      | 42                     | t:42
          {c:text}          | postgresql | boolean                    | true                   | c:wide
          {c:date}          | postgresql | int32                      | 19000                  | c:wide
          {c:date}          | oracle     | io.debezium.time.Timestamp | 1641600000000          | c:wide
          {c:numeric(10,2)} | postgresql | Decimal(2)                 | 'B54='                 | t:19.50
          {c:numeric(10,2)} | postgresql | Decimal(3)                 | 'B54='                 | c:wide
          {c:numeric(10,2)} | postgresql | int64                      | 19                     | c:wide
          {c:numeric(10,2)} | postgresql | string                     | '19.50'                | t:19.50
          {c:numeric(10,2)} | postgresql | string                     | '19.5'                 | c:wide
          {c:numeric(10,2)} | postgresql |                            | '19.50'                | t:19.50
          {c:numeric(10,0)} | postgresql |                            | '195'                  | t:195
          {c:numeric(10,0)} | postgresql |                            | '1950'                 | c:wide
          {c:numeric(10,2)} | postgresql |                            | 'NAN'                  | c:wide
          {c:numeric(3,2)}  | postgresql |                            | 'B54='                 | c:wide
          {c:uuid}          | mysql      |                            | 'oO68mZwLTvi7bWu5vTgKEQ==' | c:wide
          {c:uuid}          | sqlserver  | string | 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'     | c:wide
          {c:text}          | sqlserver  | string | 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'     | t:A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11
          {c:timestamp}     | mysql      | io.debezium.time.ZonedTimestamp | '2018-06-20T13:37:03Z' | c:wide
          {c:timestamp}     | mysql      | io.debezium.time.Timestamp | 1529476623000          | t:2018-06-20T06:37:03
          {c:timestamptz}   | mysql      | io.debezium.time.Timestamp | 1529476623000          | c:wide
          {c:timestamp}     | mysql      |                            | 1529476623000          | c:wide
          {c:timestamp}     | mysql      |                            | 253402300799000        | c:wide
          {c:timestamp(0)}  | mysql      |                            | 1529476623000          | t:2018-06-20T06:37:03
          {c:timestamp(3)}  | postgresql |                            | 31536000000000         | c:wide
          {c:timestamp(7)}  | sqlserver  |                            | 1529476623000000100    | t:2018-06-20T06:37:03.000000100
          {c:time(0)}       | mysql      |                            | 36900000000            | t:10:15
          {c:time(0)}       | mysql      |                            | 30000000               | c:wide
          {c:time}          | postgresql |                            | 36900000               | c:wide
          {c:time}          | postgresql |                            | 0                      | t:00:00
          {c:text}          | postgresql |         | 'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==' | c:wide
          """)
  void valueGivesTheTextThatTheApplicationHasOrWidens(
      String template, String connector, String type, String value, String targets) {
    String change =
        "{'op':'c','source':{'connector':'%s'},'after':{'c':%s}}".formatted(connector, value);
    Translator translator = translator(template, false);
    translator.add(record(type == null ? change : withSchema(change, field("c", type))));

    assertThat(translator.take()).map(TranslatorTest::targetsOf).containsExactly(targets);
  }

  @Test
  void eachColumnThatHoldsItsDefaultMayBeNullWhateverTheOthersAre() {
    String nullable = "{'field':'%s','type':'int32','optional':true,'default':3}";
    String change =
        withSchema(
            "{'op':'c','after':{'a':3,'b':3}}",
            nullable.formatted("a") + "," + nullable.formatted("b"));
    Translator few = translator("{a}/{b}", false);
    Translator many = translator("{a}{b}{a}{b}{a}", false);
    few.add(record(change));
    many.add(record(change));

    assertThat(few.take())
        .map(TranslatorTest::targetsOf)
        .containsExactly("t:3/3 t:3/null t:null/3 t:null/null");
    assertThat(many.take()).map(TranslatorTest::targetsOf).containsExactly("c:wide");
  }

  @Test
  void targetThatCannotBeMadeWidensAloneAndTheOthersStayExact() {
    Map<String, Object> mapping =
        Map.of(
            "topic", "t",
            "tags", List.of("{missing:int}", "id:{id:int}"),
            "caches", List.of("{empty:text}"),
            "keys", List.of(Map.of("cache", "pages", "key", "{long:text}")),
            "otherwise", Map.of("caches", List.of("wide")));
    Translator translator =
        new Translator(new ObjectMapper().convertValue(mapping, CdcSettings.class), widened);
    translator.add(
        record("{'op':'c','after':{'id':1,'empty':'','long':'%s'}}".formatted("x".repeat(9000))));

    assertThat(translator.take())
        .map(TranslatorTest::targetsOf)
        .containsExactly("t:id:1", "c:wide c:pages");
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

  private static String field(String column, String type) {
    String description =
        type.startsWith("Decimal")
            ? "'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'%s'}"
                .formatted(type.replaceAll("\\D", ""))
            : "'%s':'%s'".formatted(type.contains(".") ? "name" : "type", type);
    return "{'field':'%s',%s}".formatted(column, description);
  }

  private static String withSchema(String change, String fields) {
    return "{'schema':{'fields':[{'field':'after','fields':[%s]}]},'payload':%s}"
        .formatted(fields, change);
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
