package io.tidemark;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Well-formed text, rich in what JSON escapes and in characters of every UTF-8 length. */
public final class AnyText {
  private static final List<String> AWKWARD =
      List.of("\"", "\\", "'", "\n", "\0", " ", ",", ":", "{", "}", "é", "€", "😀", "\uFEFF", "7");

  private AnyText() {}

  public static Arbitrary<String> names() {
    Arbitrary<String> codePoints =
        Arbitraries.integers()
            .between(0, Character.MAX_CODE_POINT)
            .filter(c -> Character.getType(c) != Character.SURROGATE)
            .map(Character::toString);
    return Arbitraries.oneOf(Arbitraries.of(AWKWARD), codePoints)
        .list()
        .ofMinSize(1)
        .ofMaxSize(12)
        .map(parts -> String.join("", parts))
        .withoutEdgeCases();
  }

  public static Arbitrary<Target> targets() {
    return Arbitraries.oneOf(
        names().map(Target.Tag::new),
        names().map(Target.Cache::new),
        Arbitraries.just(new Target.Everything()),
        Combinators.combine(names(), names()).as(Target.Key::new));
  }
}
