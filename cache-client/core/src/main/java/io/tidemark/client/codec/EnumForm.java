package io.tidemark.client.codec;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** An enum's constant goes by name, so that constants can be added and reordered. */
final class EnumForm implements Form {
  private final Class<?> type;
  private final Map<String, Object> constants = new HashMap<>();

  EnumForm(Class<?> type) {
    this.type = type;
    for (Object constant : type.getEnumConstants()) {
      constants.put(((Enum<?>) constant).name(), constant);
    }
  }

  @Override
  public void write(GraphWriter graph, Object value) throws IOException {
    graph.out.writeText(((Enum<?>) value).name());
  }

  @Override
  public Object read(GraphReader graph, int handle) throws IOException {
    Object constant = constants.get(graph.in.readText());
    if (constant == null) {
      throw new MalformedException(type.getName() + " has no such constant");
    }
    return constant;
  }

  @Override
  public boolean isLeaf() {
    return true;
  }
}
