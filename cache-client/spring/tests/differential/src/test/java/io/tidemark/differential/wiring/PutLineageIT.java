package io.tidemark.differential.wiring;

import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Source;
import io.tidemark.spring.CacheTags;
import io.tidemark.spring.CurrentLoad;
import io.tidemark.spring.InvalidateTags;
import java.util.function.BiFunction;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** No put value outlives a tag or a cached part that the method which reads it would have named. */
class PutLineageIT extends Differential {
  /** Whether the put value is read before the invalidation. */
  enum Put {
    READ,
    UNREAD
  }

  @ParameterizedTest
  @EnumSource
  void aTagThatTheMethodDeclares(Put put) {
    isInvalidated(put, Methods::tagged, Methods::invalidate);
  }

  @ParameterizedTest
  @EnumSource
  void aTagThatTheMethodNamesWhileItRuns(Put put) {
    isInvalidated(put, Methods::taggedInside, Methods::invalidate);
  }

  @ParameterizedTest
  @EnumSource
  void aTagThatTheMethodHasNeverNamedBefore(Put put) {
    isInvalidated(
        put,
        put == Put.READ ? Methods::taggedSometimes : Methods::alsoTaggedSometimes,
        Methods::invalidate);
  }

  @ParameterizedTest
  @EnumSource
  void aPartThatTheMethodReads(Put put) {
    isInvalidated(put, Methods::composed, Methods::evictPart);
  }

  private static void isInvalidated(
      Put put, BiFunction<Methods, Integer, String> read, ObjIntConsumer<Methods> invalidation) {
    SHARED.compareWithUncached(
        run -> {
          read.apply(run.a(Methods.class), -run.id);
          read.apply(run.b(Methods.class), -run.id - 1);
          run.a(Methods.class).saveOffer(run.id, "put");
          run.hear();
          if (put == Put.READ) {
            run.expectOnBoth(Methods.class, methods -> read.apply(methods, run.id), "put");
          }

          run.source.write(run.id, "changed");
          invalidation.accept(run.b(Methods.class), run.id);
          run.hear();
          run.expectOnBoth(Methods.class, methods -> read.apply(methods, run.id), "changed");
        });
  }

  @Service
  static class Methods {
    @Autowired private Source source;
    @Autowired private ObjectProvider<Methods> self;

    @CachePut(cacheNames = "offers", key = "#id")
    public String saveOffer(int id, String text) {
      source.write(id, text);
      return text;
    }

    @Cacheable("offers")
    @CacheTags("offer:#{#id}")
    public String tagged(int id) {
      return source.read(id);
    }

    @Cacheable("offers")
    public String taggedInside(int id) {
      CurrentLoad.tag("offer:" + id);
      return source.read(id);
    }

    @Cacheable("offers")
    public String taggedSometimes(int id) {
      if (id > 0) {
        CurrentLoad.tag("offer:" + id);
      }
      return source.read(id);
    }

    @Cacheable("offers")
    public String alsoTaggedSometimes(int id) {
      return taggedSometimes(id);
    }

    @Cacheable("offers")
    public String composed(int id) {
      return self.getObject().part(id);
    }

    @Cacheable("offerParts")
    public String part(int id) {
      return source.read(id);
    }

    @CacheEvict("offerParts")
    public void evictPart(int id) {}

    @InvalidateTags("offer:#{#id}")
    public void invalidate(int id) {}
  }
}
