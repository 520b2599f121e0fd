package io.tidemark.invalidator.cdc;

import io.tidemark.Target;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What a change to one table invalidates. */
record Mapping(List<Rule> rules) {
  /** A target with columns in it, and the wider ones that cover whatever it could have been. */
  record Rule(Template template, Function<String, Target> target, List<Target> wider) {}

  /** {@code wider} and {@code causes} are empty if every template could be filled. */
  record Outcome(Set<Target> exact, Set<Target> wider, Set<String> causes) {}

  Outcome apply(Change change) {
    Outcome outcome =
        new Outcome(new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
    for (Template.Row row : change.rows()) {
      for (Rule rule : rules) {
        try {
          rule.template.fill(row).forEach(text -> outcome.exact.add(rule.target.apply(text)));
        } catch (UnknownValueException e) {
          outcome.wider.addAll(rule.wider);
          outcome.causes.add(String.valueOf(e.getMessage()));
        } catch (IllegalArgumentException e) {
          outcome.wider.addAll(rule.wider);
          outcome.causes.add("a template came out empty, too long or malformed for its target");
        }
      }
    }
    return outcome;
  }

  /** Covers any change at all. */
  List<Target> widest() {
    return rules.stream().flatMap(rule -> rule.wider.stream()).distinct().toList();
  }
}
