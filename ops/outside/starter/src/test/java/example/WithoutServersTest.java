package example;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(properties = "tidemark.in-memory=true")
class WithoutServersTest {
  @Autowired Shop.Catalog catalog;

  @Test
  void tagsWork() {
    Shop.Product old = catalog.find(1);
    assertThat(catalog.find(1)).isSameAs(old);

    catalog.reprice(7, 50);

    assertThat(catalog.find(1).price()).isEqualTo(50);
  }
}
