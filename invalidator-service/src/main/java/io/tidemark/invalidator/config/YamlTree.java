package io.tidemark.invalidator.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.Text;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Makes a tree of text from YAML, with aliases, merge keys and variables resolved. Jackson's own
 * YAML parser takes an alias for its name, and stops after the first document.
 */
final class YamlTree {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** These two bound what aliases expand to. The largest {@code cdc} section has 40,000 values. */
  private static final int MAX_VALUES = 100_000;

  private static final int MAX_DEPTH = 50;

  private static final Set<Tag> TAGS =
      Set.of(
          Tag.MAP,
          Tag.SEQ,
          Tag.STR,
          Tag.NULL,
          Tag.BOOL,
          Tag.INT,
          Tag.FLOAT,
          Tag.TIMESTAMP,
          Tag.MERGE);

  private final Variables variables;
  private int values;

  private YamlTree(Variables variables) {
    this.variables = variables;
  }

  static JsonNode read(InputStream input, Variables variables) {
    try {
      if (onlyDocument(input) instanceof MappingNode settings) {
        return new YamlTree(variables).convert(settings, "", 0);
      }
      throw new Mistake("is not a map of settings; each needs a colon and an ordinary space");
    } catch (YAMLException e) {
      throw new Mistake(describe(e));
    }
  }

  /** Empty documents, as after a closing {@code ---}, do not count. */
  private static Node onlyDocument(InputStream input) {
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(MAX_VALUES);
    Parser parser = new ParserImpl(new StreamReader(new UnicodeReader(input)), options);
    Composer composer = new Composer(parser, new Resolver(), options);
    Node found = null;
    while (composer.checkNode()) {
      Mark start = parser.peekEvent().getStartMark();
      Node document = composer.getNode();
      if (!document.getTag().equals(Tag.NULL)) {
        if (found != null) {
          throw new Mistake(
              "The --- at line " + line(start) + " starts a second YAML document; remove it");
        }
        found = document;
      }
    }
    if (found == null) {
      throw new Mistake("has no settings");
    }
    return found;
  }

  /** Each use of an alias is a copy, so that an override changes only the setting that it names. */
  private JsonNode convert(Node node, String path, int depth) {
    if (depth > MAX_DEPTH) {
      throw mistake(node, "", "has an alias that contains itself, or is nested too deeply");
    }
    if (++values > MAX_VALUES) {
      throw new Mistake("has more than " + MAX_VALUES + " values, counting each use of an alias");
    }
    if (!TAGS.contains(node.getTag())) {
      throw mistake(node, path, "starts with !, which YAML reads as a tag; put it in quotes");
    }
    if (node instanceof MappingNode mapping) {
      return section(mapping, path, depth);
    }
    if (node instanceof SequenceNode sequence) {
      ArrayNode list = NODES.arrayNode();
      for (Node item : sequence.getValue()) {
        list.add(convert(item, join(path, "" + list.size()), depth + 1));
      }
      return list;
    }
    return scalar((ScalarNode) node, path);
  }

  private JsonNode scalar(ScalarNode node, String path) {
    if (node.getTag().equals(Tag.NULL)) {
      if (node.getAnchor() != null && node.getValue().isEmpty()) {
        throw mistake(node, path, "starts with &, which YAML reads as an anchor; put it in quotes");
      }
      return NODES.nullNode();
    }
    try {
      return NODES.textNode(variables.replace(node.getValue()));
    } catch (Mistake e) {
      throw mistake(node, path, String.valueOf(e.getMessage()));
    }
  }

  private ObjectNode section(MappingNode mapping, String path, int depth) {
    ObjectNode section = NODES.objectNode();
    Map<String, Node> keys = new HashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw mistake(
            mapping, path, "has a list or a section for a name; text in braces needs quotes");
      }
      String setting = join(path, key.getValue());
      Node first = keys.put(key.getValue(), key);
      if (first != null) {
        throw mistake(
            key, setting, "is repeated; it is also at line " + line(first.getStartMark()));
      }
      if (key.getTag().equals(Tag.MERGE)) {
        merge(entry.getValueNode(), section, path, depth + 1);
      } else {
        section.set(key.getValue(), convert(entry.getValueNode(), setting, depth + 1));
      }
    }
    return section;
  }

  /** A section's own settings win, and then those of the earlier sources. */
  private void merge(Node sources, ObjectNode section, String path, int depth) {
    for (Node source : sources instanceof SequenceNode list ? list.getValue() : List.of(sources)) {
      if (!(convert(source, path, depth) instanceof ObjectNode merged)) {
        throw mistake(source, join(path, "<<"), "must be a section, or a list of sections");
      }
      merged.properties().forEach(field -> section.putIfAbsent(field.getKey(), field.getValue()));
    }
  }

  private static String join(String path, String name) {
    return path.isEmpty() ? name : path + "." + name;
  }

  private static Mistake mistake(Node node, String path, String what) {
    String subject = path.isEmpty() ? "The section" : Text.quote(path);
    return new Mistake(subject + " at line " + line(node.getStartMark()) + " " + what);
  }

  private static int line(Mark mark) {
    return mark.getLine() + 1;
  }

  /** SnakeYAML's own message would quote the line. */
  private static String describe(YAMLException failure) {
    if (failure instanceof MarkedYAMLException marked && marked.getProblemMark() != null) {
      Mark at = marked.getProblemMark();
      String problem = String.valueOf(marked.getProblem());
      String advice = "check the indentation, and put text with : # { [ @ % or \\ in single quotes";
      if (problem.contains("undefined alias")) {
        advice = "an alias has no anchor before it; put text that starts with * in quotes";
      } else if (problem.contains("(TAB)")) {
        advice = "YAML takes spaces here, not tabs";
      } else if (Arrays.stream(at.getBuffer()).anyMatch(character -> character == '\u00a0')) {
        advice = "the file has a no-break space, and YAML needs an ordinary space";
      }
      return "Malformed YAML at line %d, column %d: %s"
          .formatted(line(at), at.getColumn() + 1, advice);
    }
    if (failure instanceof ReaderException
        || failure.getCause() instanceof CharacterCodingException) {
      return "has control characters, or is not UTF-8; save it as plain text in UTF-8";
    }
    return "cannot be read: " + failure.getMessage(); // A limit, or the file system's error.
  }
}
