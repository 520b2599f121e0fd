package io.tidemark.client.codec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The views in a value, such as sub-lists and key sets. A view is stored as a copy of what it
 * shows, which is wrong if the value also holds what is behind it: a change to one would no longer
 * show in the other.
 */
final class Views {
  static final Class<?> AS_LIST = Arrays.asList().getClass();
  static final Class<?> SUB_LIST = new ArrayList<>().subList(0, 0).getClass();

  private final Set<@Nullable Object> ofMaps = identitySet();

  // A list does not say what is behind it, so whatever holds its first element is suspected.
  private final Set<@Nullable Object> firstInArrays = identitySet();
  private final Set<@Nullable Object> firstInLists = identitySet();

  void add(Collection<?> view) {
    if (!(view instanceof List<?> list)) {
      ofMaps.add(view);
    } else if (!list.isEmpty()) {
      (view.getClass() == AS_LIST ? firstInArrays : firstInLists).add(list.get(0));
    }
  }

  /** Refuses the value if one of these, its objects, may be behind a view. */
  void checkAgainst(Set<Object> objects) {
    for (Object object : objects) {
      boolean behind =
          object instanceof Object[] array
              ? array.length > 0 && firstInArrays.contains(array[0])
              : isBehindAView(object);
      if (behind) {
        throw new Refusal(
            object.getClass(),
            "the value holds together with a view of it, such as a subList or keySet. Copy the"
                + " view into a collection of its own");
      }
    }
  }

  @SuppressWarnings("CollectionUndefinedEquality") // The sets compare by identity.
  private boolean isBehindAView(Object object) {
    if (object instanceof HashMap<?, ?> map && !ofMaps.isEmpty()) {
      return ofMaps.contains(map.keySet()) || ofMaps.contains(map.values());
    }
    return object instanceof ArrayList<?> list
        && !firstInLists.isEmpty()
        && list.stream().anyMatch(firstInLists::contains);
  }

  private static Set<@Nullable Object> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>(4));
  }
}
