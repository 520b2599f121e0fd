package io.tidemark.differential.values;

import static io.tidemark.differential.values.ValueCase.all;

import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Source;
import io.tidemark.differential.model.Article;
import io.tidemark.differential.model.Basket;
import io.tidemark.differential.model.Delivery;
import io.tidemark.differential.model.Kotlin;
import io.tidemark.differential.model.Recipe;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import lombok.Builder;
import lombok.Data;
import lombok.Getter;
import lombok.Singular;
import lombok.Value;
import lombok.experimental.SuperBuilder;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** Classes that Lombok completes, and classes written in Kotlin. */
class LombokAndKotlinValuesIT extends Differential {
  @Test
  void aLombokValue() {
    ValueCase.of(Methods.class, Methods::address)
        .change(address -> address.getLines().clear())
        .isSharedAsOnRedis();
  }

  @Test
  void aLombokBuilderWithSingularAndDefault() {
    ValueCase.of(Methods.class, Methods::offer)
        .change(offer -> offer.getPerks().clear())
        .isShared();
  }

  @Test
  void aLombokDataClassWithOddNamesAndALazyGetter() {
    ValueCase.of(Methods.class, Methods::form)
        .change(form -> form.setActive(false))
        .isSharedAsOnRedis();
  }

  @Test
  void aLombokSuperBuilderSubclass() {
    ValueCase.of(Methods.class, Methods::lorry)
        .look(lorry -> all(lorry.getWheels(), ((Lorry) lorry).getTonnes()))
        .isShared();
  }

  @Test
  void aKotlinDataClassWithAMutableList() {
    ValueCase.of(Methods.class, Methods::basket)
        .change(basket -> basket.getItems().clear())
        .isSharedAsOnRedis();
  }

  @Test
  void aKotlinDataClassThatIsNotSerializable() {
    ValueCase.of(Methods.class, Methods::recipe)
        .change(recipe -> recipe.getSteps().set(0, "wait"))
        .isShared();
  }

  @Test
  void aKotlinClassWithALazyProperty() {
    ValueCase.of(Methods.class, Methods::article)
        .look(article -> all(article.getWords(), article.getViews()))
        .change(article -> article.setViews(1))
        .isSharedAsOnRedis();
  }

  @Test
  void aKotlinSealedClassWithAnObjectAndAValueClass() {
    ValueCase.of(Methods.class, Methods::deliveries)
        .look(list -> all(list.get(0), list.get(1) == Delivery.Pickup.INSTANCE))
        .isSharedAsOnRedis();
  }

  @Test
  void aKotlinListFromABuilder() {
    ValueCase.of(Methods.class, Methods::built)
        .change(list -> list.add("more"))
        .isSharedAsOnRedis();
  }

  @Service
  static class Methods {
    @Autowired private Source source;

    @Cacheable("address")
    public Address address(int id) {
      return source.loaded(new Address("High Street", new ArrayList<>(List.of("Flat 1"))));
    }

    @Cacheable("offer")
    public Offer offer(int id) {
      return source.loaded(Offer.builder().id(id).perk("tea").perk("cake").currency("GBP").build());
    }

    @Cacheable("form")
    public Form form(int id) {
      Form form = new Form();
      form.setEMail("ann");
      form.setActive(true);
      return source.loaded(form);
    }

    @Cacheable("lorry")
    public Vehicle lorry(int id) {
      return source.loaded(Lorry.builder().wheels(6).tonnes(id).build());
    }

    @Cacheable("basket")
    public Basket basket(int id) {
      return source.loaded(Kotlin.basket(id));
    }

    @Cacheable("recipe")
    public Recipe recipe(int id) {
      return source.loaded(Kotlin.recipe(id));
    }

    @Cacheable("article")
    public Article article(int id) {
      return source.loaded(new Article(id, "green tea"));
    }

    @Cacheable("deliveries")
    public List<Delivery> deliveries(int id) {
      return source.loaded(Kotlin.deliveries(id));
    }

    @Cacheable("built")
    public List<String> built(int id) {
      return source.loaded(Kotlin.built(id));
    }
  }

  @Value
  static class Address implements Serializable {
    String street;
    List<String> lines;
  }

  @Value
  @Builder
  static class Offer {
    int id;
    @Singular List<String> perks;
    @Builder.Default String currency = "EUR";
  }

  @Data
  static class Form implements Serializable {
    private String eMail;
    private boolean isActive;

    @Getter(lazy = true)
    private final String greeting = "hello " + eMail;
  }

  @Getter
  @SuperBuilder
  static class Vehicle {
    private final int wheels;
  }

  @Getter
  @SuperBuilder
  static class Lorry extends Vehicle {
    private final int tonnes;
  }
}
