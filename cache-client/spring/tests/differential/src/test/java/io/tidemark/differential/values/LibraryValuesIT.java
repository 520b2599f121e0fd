package io.tidemark.differential.values;

import static io.tidemark.differential.values.ValueCase.all;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.common.collect.Table;
import com.google.protobuf.Api;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.Mixin;
import com.google.protobuf.Struct;
import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Source;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.stereotype.Service;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** Values from Spring, Guava, protobuf and Jackson. */
class LibraryValuesIT extends Differential {
  @Test
  void aUserKeepsItsPasswordWhenACallerErasesIt() {
    ValueCase.of(Methods.class, Methods::user)
        .look(user -> all(user.getPassword(), user.getAuthorities(), user.isAccountNonLocked()))
        .change(user -> ((User) user).eraseCredentials())
        .isSharedAsOnRedis();
  }

  @Test
  void anAuthentication() {
    ValueCase.of(Methods.class, Methods::authentication)
        .look(token -> all(token, token.getCredentials()))
        .change(token -> token.setAuthenticated(false))
        .isSharedAsOnRedis();
  }

  @Test
  void aResponseEntity() {
    ValueCase.of(Methods.class, Methods::response)
        .look(
            response ->
                all(
                    response.getStatusCode() == HttpStatus.CREATED,
                    response.getHeaders().getFirst("x-total"),
                    response.getBody()))
        .change(response -> response.getBody().clear())
        .isCached();
  }

  @Test
  void httpHeaders() {
    ValueCase.of(Methods.class, Methods::headers)
        .look(headers -> headers.getFirst("content-type"))
        .change(HttpHeaders::clear)
        .isSharedAsOnRedis();
  }

  @Test
  void aMultiValueMap() {
    ValueCase.of(Methods.class, Methods::multiValueMap)
        .look(map -> map.getFirst("a") + map.get("a").size())
        .change(map -> map.add("a", 2L))
        .isSharedAsOnRedis();
  }

  @Test
  void aGuavaMultimap() {
    ValueCase.of(Methods.class, Methods::multimap)
        .change(map -> map.put("a", 5))
        .isSharedAsOnRedis();
  }

  @Test
  void aGuavaImmutableMultimap() {
    ValueCase.of(Methods.class, Methods::immutableMultimap)
        .look(map -> all(map, map.inverse()))
        .isSharedAsOnRedis();
  }

  @Test
  void aGuavaImmutableListOfMutableElements() {
    ValueCase.of(Methods.class, Methods::guavaList)
        .look(list -> all(list.get(0).getTime(), list instanceof ImmutableList))
        .change(list -> list.get(0).setTime(0))
        .isSharedAsOnRedis();
  }

  @Test
  void aGuavaImmutableMap() {
    ValueCase.of(Methods.class, Methods::guavaMap)
        .look(map -> all(map, map.get("b").contains(1L)))
        .isSharedAsOnRedis();
  }

  @Test
  void aGuavaBiMap() {
    ValueCase.of(Methods.class, Methods::biMap)
        .look(BiMap::inverse)
        .change(BiMap::clear)
        .isSharedAsOnRedis();
  }

  @Test
  void aGuavaTable() {
    ValueCase.of(Methods.class, Methods::table)
        .look(table -> table.column(3))
        .change(Table::clear)
        .isSharedAsOnRedis();
  }

  @Test
  void aGuavaRange() {
    ValueCase.of(Methods.class, Methods::range)
        .look(range -> all(range, range.contains(99), range.hasUpperBound()))
        .isSharedAsOnRedis();
  }

  @Test
  void aProtobufMessage() {
    ValueCase.of(Methods.class, Methods::api)
        .look(api -> all(api.getMixins(0).getName(), api.toByteArray()))
        .isSharedAsOnRedis();
  }

  @Test
  void aProtobufMessageWithAMapAndAOneOf() {
    ValueCase.of(Methods.class, Methods::struct)
        .look(struct -> all(struct.getFieldsOrThrow("id").getKindCase(), struct.toByteArray()))
        .isSharedAsOnRedis();
  }

  @Test
  void aListOfProtobufMessagesWithBytes() {
    ValueCase.of(Methods.class, Methods::messages)
        .look(list -> list.get(0).getValue().toStringUtf8())
        .change(List::clear)
        .isSharedAsOnRedis();
  }

  @Test
  void aJsonTree() {
    ValueCase.of(Methods.class, Methods::json)
        .change(node -> ((ObjectNode) node).removeAll())
        .isSharedAsOnRedis();
  }

  @Service
  static class Methods {
    @Autowired private Source source;

    @Cacheable("user")
    public UserDetails user(int id) {
      return source.loaded(
          User.withUsername("ann")
              .password("hash")
              .roles("USER", "ADMIN")
              .accountLocked(true)
              .build());
    }

    @Cacheable("authentication")
    public Authentication authentication(int id) {
      return source.loaded(
          UsernamePasswordAuthenticationToken.authenticated(
              "ann", "secret", AuthorityUtils.createAuthorityList("read")));
    }

    @Cacheable("response")
    public ResponseEntity<List<String>> response(int id) {
      return source.loaded(
          ResponseEntity.status(201)
              .header("X-Total", "5")
              .<List<String>>body(new ArrayList<>(List.of("tea"))));
    }

    @Cacheable("headers")
    public HttpHeaders headers(int id) {
      HttpHeaders headers = new HttpHeaders();
      headers.setContentType(MediaType.TEXT_PLAIN);
      return source.loaded(headers);
    }

    @Cacheable("multiValueMap")
    public MultiValueMap<String, Long> multiValueMap(int id) {
      return source.loaded(
          new LinkedMultiValueMap<String, Long>(Map.of("a", new ArrayList<>(List.of(1L)))));
    }

    @Cacheable("multimap")
    public Multimap<String, Integer> multimap(int id) {
      return source.loaded(ArrayListMultimap.create(ImmutableMultimap.of("a", 1, "a", 1, "b", id)));
    }

    @Cacheable("immutableMultimap")
    public ImmutableSetMultimap<String, Integer> immutableMultimap(int id) {
      return source.loaded(ImmutableSetMultimap.of("b", 1, "a", id));
    }

    @Cacheable("guavaList")
    public List<Date> guavaList(int id) {
      return source.loaded(ImmutableList.of(new Date(id), new Date(0)));
    }

    @Cacheable("guavaMap")
    public ImmutableMap<String, ImmutableSet<Long>> guavaMap(int id) {
      return source.loaded(
          ImmutableMap.of("b", ImmutableSet.of(2L, 1L), "a", ImmutableSet.<Long>of()));
    }

    @Cacheable("biMap")
    public BiMap<String, Integer> biMap(int id) {
      return source.loaded(HashBiMap.create(Map.of("a", id)));
    }

    @Cacheable("table")
    public Table<String, Integer, String> table(int id) {
      return source.loaded(HashBasedTable.create(ImmutableTable.of("a", id, "tea")));
    }

    @Cacheable("range")
    public Range<Integer> range(int id) {
      return source.loaded(Range.atLeast(id));
    }

    @Cacheable("api")
    public Api api(int id) {
      return source.loaded(
          Api.newBuilder().setName("shop").addMixins(Mixin.newBuilder().setName("m" + id)).build());
    }

    @Cacheable("struct")
    public Struct struct(int id) {
      return source.loaded(
          Struct.newBuilder()
              .putFields("id", com.google.protobuf.Value.newBuilder().setNumberValue(id).build())
              .build());
    }

    @Cacheable("messages")
    public List<BytesValue> messages(int id) {
      return source.loaded(new ArrayList<>(List.of(BytesValue.of(ByteString.copyFromUtf8("tea")))));
    }

    @Cacheable("json")
    public JsonNode json(int id) {
      return source.loaded(JsonNodeFactory.instance.objectNode().put("id", id).put("name", "tea"));
    }
  }
}
