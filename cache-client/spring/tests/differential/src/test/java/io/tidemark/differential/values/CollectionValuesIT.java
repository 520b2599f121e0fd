package io.tidemark.differential.values;

import static io.tidemark.differential.values.ValueCase.all;

import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import io.tidemark.differential.harness.Source;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** The JDK's collections, whose behaviour is more than their elements. */
class CollectionValuesIT extends Differential {
  @Test
  void anArrayListWithANull() {
    ValueCase.of(Methods.class, Methods::arrayList)
        .change(list -> list.add("cake"))
        .isSharedAsOnRedis();
  }

  @Test
  void aListOfLongsHoldsLongs() {
    ValueCase.of(Methods.class, Methods::longs)
        .look(list -> all(list.contains(1L), list instanceof Deque))
        .change(List::clear)
        .isSharedAsOnRedis();
  }

  @Test
  void anImmutableListStaysImmutable() {
    ValueCase.of(Methods.class, Methods::immutableList)
        .change(list -> list.add("bun"))
        .isSharedAsOnRedis();
  }

  @Test
  void aListFromAStreamHoldsNulls() {
    ValueCase.of(Methods.class, Methods::streamList)
        .look(list -> all(list, list.indexOf(null)))
        .change(List::clear)
        .isSharedAsOnRedis();
  }

  @Test
  void aFixedSizeListCanBeSetButNotGrown() {
    ValueCase.of(Methods.class, Methods::fixedList)
        .look(list -> all(list, Run.outcome(() -> list.add("jam"))))
        .change(list -> list.set(0, "bun"))
        .isSharedAsOnRedis();
  }

  @Test
  void anUnmodifiableListOfMutableElements() {
    ValueCase.of(Methods.class, Methods::dates)
        .look(list -> all(list.get(0).getTime(), Run.outcome(() -> list.remove(0))))
        .change(list -> list.get(0).setTime(0))
        .isSharedAsOnRedis();
  }

  @Test
  void theEmptyAndSingletonCollections() {
    ValueCase.of(Methods.class, Methods::tiny).isSharedAsOnRedis();
  }

  @Test
  void aSubclassOfArrayListKeepsItsField() {
    ValueCase.of(Methods.class, Methods::results)
        .look(list -> all(list, ((Results) list).total))
        .change(list -> ((Results) list).total++)
        .isSharedAsOnRedis();
  }

  @Test
  void aSubList() {
    ValueCase.of(Methods.class, Methods::subList).change(List::clear).isFaithfulOrUncached();
  }

  @Test
  void aLinkedSetKeepsItsOrder() {
    ValueCase.of(Methods.class, Methods::linkedSet).change(Set::clear).isSharedAsOnRedis();
  }

  @Test
  void aTreeSetKeepsItsComparator() {
    ValueCase.of(Methods.class, Methods::treeSet)
        .look(set -> all(set.add("aa"), set))
        .isSharedAsOnRedis();
  }

  @Test
  void aTreeSetWithALambdaForItsComparator() {
    ValueCase.of(Methods.class, Methods::lambdaSet)
        .look(set -> all(set.contains("c"), set))
        .change(Set::clear)
        .isFaithfulOrUncached();
  }

  @Test
  void aCaseInsensitiveTreeMap() {
    ValueCase.of(Methods.class, Methods::treeMap)
        .look(map -> all(map.get("A"), map))
        .change(Map::clear)
        .isSharedAsOnRedis();
  }

  @Test
  void aMapKeepsItsAccessOrder() {
    ValueCase.of(Methods.class, Methods::accessOrder)
        .look(map -> all(map.get("b"), map))
        .isSharedAsOnRedis();
  }

  @Test
  void aBoundedMapStaysBounded() {
    ValueCase.of(Methods.class, Methods::recent)
        .look(map -> all(map.put("d", 4), map))
        .isSharedAsOnRedis();
  }

  @Test
  void aMapWithKeysOfSeveralTypes() {
    ValueCase.of(Methods.class, Methods::mixedKeys)
        .look(map -> all(map.get(1), map.get(1L), map.get("1"), map.get(null)))
        .change(Map::clear)
        .isSharedAsOnRedis();
  }

  @Test
  void aConcurrentMapRefusesNulls() {
    ValueCase.of(Methods.class, Methods::concurrentMap)
        .look(TreeMap::new)
        .change(map -> map.put("d", null))
        .isSharedAsOnRedis();
  }

  @Test
  void anEnumMapOfEnumSets() {
    ValueCase.of(Methods.class, Methods::enumMap)
        .look(
            map ->
                all(
                    map.put(DayOfWeek.MONDAY, Set.of()),
                    map.get(DayOfWeek.FRIDAY).add(Month.MARCH),
                    map))
        .isSharedAsOnRedis();
  }

  @Test
  void anIdentityMap() {
    ValueCase.of(Methods.class, Methods::identityMap)
        .look(map -> all(map.size(), map.get(new Date(0))))
        .change(Map::clear)
        .isSharedAsOnRedis();
  }

  @Test
  void aPriorityQueue() {
    ValueCase.of(Methods.class, Methods::queue)
        .look(queue -> all(queue.poll(), queue.poll()))
        .isSharedAsOnRedis();
  }

  @Test
  void propertiesKeepTheirDefaults() {
    ValueCase.of(Methods.class, Methods::properties)
        .look(all -> all.getProperty("colour"))
        .change(all -> all.setProperty("colour", "red"))
        .isSharedAsOnRedis();
  }

  @Test
  void aListThatHoldsOneObjectTwice() {
    ValueCase.of(Methods.class, Methods::twice)
        .look(lists -> all(lists.get(0).add("tea"), lists.get(1)))
        .isSharedAsOnRedis();
  }

  @Test
  void aMapOfListsIsCopiedInDepth() {
    ValueCase.of(Methods.class, Methods::grouped)
        .look(map -> map.get(3))
        .change(map -> map.get(3).clear())
        .isSharedAsOnRedis();
  }

  @Service
  static class Methods {
    @Autowired private Source source;

    @Cacheable("arrayList")
    public List<String> arrayList(int id) {
      return source.loaded(new ArrayList<>(Arrays.asList("tea", null)));
    }

    @Cacheable("longs")
    public List<Long> longs(int id) {
      return source.loaded(new LinkedList<>(List.of(1L, 2L)));
    }

    @Cacheable("immutableList")
    public List<String> immutableList(int id) {
      return source.loaded(List.of("tea", "cake", "jam"));
    }

    @Cacheable("streamList")
    public List<String> streamList(int id) {
      return source.loaded(Stream.of("tea", null).toList());
    }

    @Cacheable("fixedList")
    public List<String> fixedList(int id) {
      return source.loaded(Arrays.asList("tea", "cake"));
    }

    @Cacheable("dates")
    public List<Date> dates(int id) {
      return source.loaded(Collections.unmodifiableList(new ArrayList<>(List.of(new Date(id)))));
    }

    @Cacheable("tiny")
    public List<Object> tiny(int id) {
      return source.loaded(
          List.of(
              Collections.emptyList(),
              Collections.singleton(id),
              Collections.singletonMap("a", null)));
    }

    @Cacheable("results")
    public List<String> results(int id) {
      Results results = fill(new Results());
      results.total = 500;
      return source.loaded(results);
    }

    @Cacheable("subList")
    public List<String> subList(int id) {
      return source.loaded(fill(new ArrayList<String>()).subList(0, 2));
    }

    @Cacheable("linkedSet")
    public Set<String> linkedSet(int id) {
      return source.loaded(fill(new LinkedHashSet<String>()));
    }

    @Cacheable("treeSet")
    public Set<String> treeSet(int id) {
      return source.loaded(fill(new TreeSet<String>(Comparator.reverseOrder())));
    }

    @Cacheable("lambdaSet")
    public Set<String> lambdaSet(int id) {
      return source.loaded(
          fill(new TreeSet<String>(Comparator.comparing(text -> text.toLowerCase(Locale.ROOT)))));
    }

    @Cacheable("treeMap")
    public Map<String, Integer> treeMap(int id) {
      return source.loaded(fill(new TreeMap<String, Integer>(String.CASE_INSENSITIVE_ORDER)));
    }

    @Cacheable("accessOrder")
    public Map<String, Integer> accessOrder(int id) {
      return source.loaded(fill(new LinkedHashMap<String, Integer>(16, 0.75f, true)));
    }

    @Cacheable("recent")
    public Map<String, Integer> recent(int id) {
      return source.loaded(fill(new Recent()));
    }

    @Cacheable("mixedKeys")
    public Map<Object, String> mixedKeys(int id) {
      Map<Object, String> map = new HashMap<>();
      map.put(1, "int");
      map.put(1L, "long");
      map.put("1", "text");
      map.put(null, "none");
      return source.loaded(map);
    }

    @Cacheable("concurrentMap")
    public Map<String, Integer> concurrentMap(int id) {
      return source.loaded(fill(new ConcurrentHashMap<String, Integer>()));
    }

    @Cacheable("enumMap")
    public Map<DayOfWeek, Set<Month>> enumMap(int id) {
      return source.loaded(
          new EnumMap<DayOfWeek, Set<Month>>(Map.of(DayOfWeek.FRIDAY, EnumSet.of(Month.MAY))));
    }

    @Cacheable("identityMap")
    public Map<Date, Integer> identityMap(int id) {
      Map<Date, Integer> map = new IdentityHashMap<>();
      map.put(new Date(0), 1);
      map.put(new Date(0), 2);
      return source.loaded(map);
    }

    @Cacheable("queue")
    public Queue<String> queue(int id) {
      return source.loaded(fill(new PriorityQueue<String>(Comparator.reverseOrder())));
    }

    @Cacheable("properties")
    public Properties properties(int id) {
      Properties defaults = new Properties();
      defaults.setProperty("colour", "green");
      return source.loaded(new Properties(defaults));
    }

    @Cacheable("twice")
    public List<List<String>> twice(int id) {
      List<String> shared = new ArrayList<>();
      return source.loaded(new ArrayList<>(List.of(shared, shared)));
    }

    @Cacheable("grouped")
    public Map<Integer, List<String>> grouped(int id) {
      return source.loaded(
          Stream.of("tea", "jam", "cake").collect(Collectors.groupingBy(String::length)));
    }
  }

  static class Results extends ArrayList<String> {
    long total;
  }

  static class Recent extends LinkedHashMap<String, Integer> {
    Recent() {
      super(16, 0.75f, true);
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<String, Integer> eldest) {
      return size() > 2;
    }
  }

  private static <M extends Map<String, Integer>> M fill(M map) {
    map.put("b", 1);
    map.put("a", 2);
    map.put("C", 3);
    return map;
  }

  private static <C extends Collection<String>> C fill(C collection) {
    Collections.addAll(collection, "b", "a", "C");
    return collection;
  }
}
