package io.tidemark.event;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.Invalidation;
import io.tidemark.Target;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, {@code #a} is a tag, {@code p/1} a key and {@code p/*} a whole cache. */
class EventSpellingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"tags":"a"}                                           | #a
          {"tag":["a","b"]}                                      | #a #b
          {"TAGS":["Ab"],"Caches":"P"}                           | #Ab P/*
          {" tags ":["a"]}                                       | #a
          {"tags":["a"],"tags":["b"],"Tag":"c"}                  | #a #b #c
          {"tags":[["a","b"],[]]}                                | #a #b
          {"tags":"a,b"}                                         | #a,b
          {"tags":["007","1.0"]}                                 | #007 #1.0
          {"tags":[7,-7,0,-0]}                                   | #7 #-7 #0 #0
          {"tags":123456789012345678901234567890}                | #123456789012345678901234567890
          {"tags":[42.0,1e3,1.5E+2,4200e-2,-0.0,0e999999]}       | #42 #1000 #150 #42 #0 #0
          {"tags":9007199254740991.0}                            | #9007199254740991
          {"tags":null,"keys":null,"caches":["p"],"id":null}     | p/*
          {"tags":["a"],"keys":[],"caches":[],"cache":null}      | #a
          {"x":{"tags":["no"]},"y":[{"cache":"no"}],"tags":"a"}  | #a
          {"score":NaN,"tags":"a"}                               | #a
          {"source":{"tags":"no"},"tags":"a"}                    | #a
          {'tags': ['a',], caches: "p",}                         | #a p/*
          {"keys":{"cache":"p","key":1}}                         | p/1
          {"Key":{"KEY":1,"Cache":"p","ttl":[5]}}                | p/1
          {"keys":[{"cache":"p","key":""}]}                      | p/
          {"keys":[{"cache":"p","keys":[1,"2"]}]}                | p/1 p/2
          {"cache":"p","key":9007199254740993}                   | p/9007199254740993
          {"key":1,"cache":"p"}                                  | p/1
          {"cache":"p","keys":[1,2]}                             | p/1 p/2
          {"cache":"p","key":1,"cache":"p","key":2}              | p/1 p/2
          {"cache":["p","q"],"key":1}                            | p/1 q/1
          {"keys":[{"key":1},{"cache":"q","key":2}],"cache":"p"} | q/2 p/1
          {"cache":"p","key":1,"caches":["q"]}                   | q/* p/1
          {"cache":"p"}                                          | p/*
          {"Everything":true,"tags":"a"}                         | #a *
          {"everything":false,"tags":["everything","n:","*"]}    | #everything #n: #*
          [{"tags":"a"},{"cache":"p","key":1}]                   | #a p/1
          {"tags":"a"}{"tags":"b"} [{"tags":"c"}]                | #a #b #c
          """)
  void aPlainMeaningIsTaken(String json, String targets) {
    DecodedEvent event = decode(json);

    assertThat(event.problems()).isEmpty();
    assertThat(show(event)).isEqualTo(targets);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                            | ``      | holds no event
          []                                            | ``      | holds no event
          {}                                            | ``      | has no "tags"
          {"tags":[]}                                   | ``      | has no "tags"
          {"tgas":["a"]}                                | ``      | "tgas" is not a known field
          {"payload":{"tags":["a"]}}                    | ``      | "payload" is not a known field
          [{"tags":"a"},{"id":"7"}]                     | #a      | has no "tags"
          category:7                                    | ``      | not JSON from line 1
          ["a"]                                         | ``      | object, but is the string "a"
          null                                          | ``      | object, but is null
          {"tags":["a",null,"b"]}                       | #a #b   | tag must be a string or an integer
          {"tags":[true,"b"]}                           | #b      | but is true
          {"tags":[{"name":"a"},"b"]}                   | #b      | but is an object
          {"cache":"p","keys":["\\ud83d",1]}            | p/1 p/* | half a surrogate pair
          {"cache":"p","keys":[null,1]}                 | p/1     | but is null
          {"keys":[{"cache":"p","key":[1.5,1]}]}        | p/1 p/* | has a fraction
          {"caches":["","p"]}                           | p/*     | cache name is empty
          {"everything":"no","tags":"a"}                | #a      | must be true or false
          {"tags":[1.50,"b"]}                           | #b      | "1.50" has a fraction
          {"tags":[1e-999999999,"b"]}                   | #b      | has a fraction
          {"tags":[9007199254740992.0,"b"]}             | #b      | may have been rounded
          {"tags":[-1e999999999,"b"]}                   | #b      | may have been rounded
          {"tags":[1e99999999999,"b"]}                  | #b      | out of range
          {"tags":[NaN,"b"]}                            | #b      | "NaN"
          {"tags":["a",007]}                            | #a      | Leading zeroes
          {"keys":["p:1"]}                              | ``      | key "p:1" has no "cache"
          {"keys":[{"key":1}]}                          | ``      | key "1" has no "cache"
          {"caches":["p"],"keys":[1]}                   | p/*     | key "1" has no "cache"
          {"keys":[{"cache":"p"}]}                      | ``      | no "key" for cache "p"
          {"keys":[{"cache":"p","key":null}]}           | ``      | no "key" for cache "p"
          {"keys":{"p":[1,2]}}                          | ``      | has no "key"
          {"cache":"p","key":1.5}                       | p/*     | has a fraction
          {"cache":"p","key":true}                      | p/*     | key must be a string or an integer
          {"cache":"p","key":{"shop":1,"sku":2}}        | ``      | has no "key"
          {"cache":"p","tag":"a"}                       | #a p/*  | dropped whole
          {"cache":"p","keys":[{"cache":"q","key":1}]}  | q/1 p/* | dropped whole
          {"cache":"p","key":null}                      | ``      | name it in "caches"
          {"cache":"p","keys":[],"tags":"a"}            | #a      | name it in "caches"
          {"cache":"p","key":{"cache":true,"key":1}}    | ``      | cache name must be a string
          {"cache":["p","q"],"keys":[1,2]}              | ``      | which key is in which cache
          {"tags":["a","b                               | #a      | end-of-input
          {"tags":"a"} trailing                         | #a      | not JSON
          {"tags":"a"}]                                 | #a      | not JSON
          {"cache":"p","ke                              | ``      | end-of-input
          {"cache":"p","keys":["1","2                   | p/1     | end-of-input
          {"keys":[{"cache":"p","keys":["1","2          | p/1     | end-of-input
          """)
  void anythingElseIsAProblemThatSparesTheRest(String json, String targets, String problem) {
    DecodedEvent event = decode(json);

    assertThat(event.problems()).first().asString().contains(problem);
    assertThat(show(event)).isEqualTo(targets);
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s\n", "%s\r\n", "\uFEFF%s", " \t%s ", "// note\n%s"})
  void whatSurroundsAnEventIsIgnoredButNotWhatSurroundsATag(String wrapping) {
    DecodedEvent event = decode(wrapping.formatted("{\"tags\":[\" a \"]}"));

    assertThat(event.problems()).isEmpty();
    assertThat(event.targets()).containsExactly(new Target.Tag(" a "));
  }

  @Test
  void aTombstoneIsAProblem() {
    assertThat(EventCodec.decode(null).problems()).containsExactly("the record has no value");
  }

  @Test
  void anotherEncodingIsAProblemAndNotAnotherTag() {
    DecodedEvent event = EventCodec.decode("{\"tags\":[\"a\",\"Müller\"]}".getBytes(ISO_8859_1));

    assertThat(show(event)).isEqualTo("#a");
    assertThat(event.problems()).singleElement().asString().contains("Invalid UTF-8");
  }

  @Test
  void aNameInAnotherEncodingHidesNoTargetAfterIt() {
    String json = "{'tags':['a','Müller','b'],'cache':'p','keys':['é',1]}";

    assertThat(show(EventCodec.decode(json.getBytes(ISO_8859_1)))).isEqualTo("#a #b p/* p/1");
  }

  @Test
  void anyTextIsATagAndDigestsComeLast() {
    String digits = "7".repeat(5000);
    String key = "k".repeat(9000);
    DecodedEvent event =
        decode(
            "{'tags':['',%s,'\\ud83d',\"a\tb\"],'cache':'p','keys':['%s',1]}"
                .formatted(digits, key));

    assertThat(event.problems()).isEmpty();
    assertThat(event.targets())
        .containsExactly(
            new Target.Tag("a\tb"),
            new Target.Key("p", "1"),
            new Target.Tag(""),
            new Target.Tag(digits),
            new Target.Tag("\uD83D"),
            Target.Key.named("p", key));
  }

  @Test
  void onlyBadTargetsBesideGoodOnesLeaveTheMeaningClear() {
    assertThat(decode("{'tags':['a',null],'caches':''}").unclear()).isFalse();
    assertThat(decode("{'cache':'p','key':1.5}").unclear()).isTrue();
    assertThat(decode("{'cache':'p','tag':'a'}").unclear()).isTrue();
    assertThat(decode("{'tags':['a'").unclear()).isTrue();
  }

  @Test
  void theFirstOfEachLabelIsKept() {
    DecodedEvent event =
        decode("{'tag':'a','ID':7,'source':null} {'tag':'b','id':8,'source':'s','Reason':'r'}");

    assertThat(event.id()).isEqualTo("7");
    assertThat(event.source()).isEqualTo("s");
    assertThat(event.reason()).isEqualTo("r");
  }

  @Test
  void thePublishersLimitsDoNotBindWhatKafkaDelivered() {
    int count = 3 * Invalidation.MAX_TARGETS;
    String tags = IntStream.range(0, count).mapToObj(i -> "'tag:" + i + "'").collect(joining(","));
    DecodedEvent event = decode("{'reason':'" + "x".repeat(10_000) + "','tags':[" + tags + "]}");

    assertThat(event.problems()).isEmpty();
    assertThat(event.targets()).hasSize(count);
  }

  @Test
  void aFloodOfProblemsIsCounted() {
    DecodedEvent event = decode("{'tags':[" + "null,".repeat(1_010) + "'a']}");

    assertThat(show(event)).isEqualTo("#a");
    assertThat(event.problems()).hasSize(11).endsWith("and 1000 more");
  }

  @Test
  void deepNestingIsAProblemAndNotAStackOverflow() {
    DecodedEvent event = decode("{'tags':['a'," + "[".repeat(100_000));

    assertThat(show(event)).isEqualTo("#a");
    assertThat(event.problems()).singleElement().asString().contains("nesting depth");
  }

  private static DecodedEvent decode(String json) {
    return EventCodec.decode(json.getBytes(UTF_8));
  }

  private static String show(DecodedEvent event) {
    return event.targets().stream().map(EventSpellingsTest::show).collect(joining(" "));
  }

  private static String show(Target target) {
    if (target instanceof Target.Key key) {
      return key.cache() + "/" + key.key();
    }
    if (target instanceof Target.Everything) {
      return "*";
    }
    return target instanceof Target.Tag tag
        ? "#" + tag.name()
        : ((Target.Cache) target).name() + "/*";
  }
}
