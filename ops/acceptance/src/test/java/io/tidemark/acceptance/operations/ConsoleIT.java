package io.tidemark.acceptance.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.stack.Checkout;
import io.tidemark.stack.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The console in a real browser. It leaves a screenshot in {@code target/console.png}. */
class ConsoleIT extends OnTwoRegions {
  private static final String MARKUP = "<img src=x onerror=document.title='ran'><b>bold</b>";

  private ChromeDriver browser;

  @BeforeAll
  static void start() {
    startRegions(Topology.STANDALONE);
  }

  @BeforeEach
  void openBrowser() {
    Path chromium = Path.of(Checkout.provision("chromium"));
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium.toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--window-size=1280,1200",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // It refuses to start as root otherwise.
    }
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(chromium.resolveSibling("chromedriver").toFile())
                .build(),
            options);
    own(browser::quit);
  }

  @Test
  void operatorExplainsAKeyAndInvalidatesItAfterADryRun() throws IOException {
    instance(eu)
        .cache(name, String.class, Integer.class)
        .build()
        .get(MARKUP, database.loader(MARKUP));
    browser.get(eu.invalidator.adminUrl() + "/console");
    signIn("not-the-token-at-all");
    awaitText("trouble", "not known here");
    signIn(api.token());
    awaitText("regions", "eu current", "us current", "volatile-lru");
    awaitText("propagation", "● eu", "● us");

    type("explain-cache", name);
    type("explain-key", MARKUP + Keys.ENTER);
    awaitText("explanation", "valid", MARKUP);

    type("tags", MARKUP);
    assertThat(element("confirm").isEnabled()).isFalse();
    element("dry-run").click();
    awaitText("outcome", MARKUP, "1 entries");
    type("tags", "x");
    assertThat(element("confirm").isEnabled()).as("what was not previewed can be sent").isFalse();
    type("tags", Keys.BACK_SPACE.toString());
    element("dry-run").click();
    await().until(element("confirm")::isEnabled);
    assertThat(eu.holds(name, MARKUP)).isTrue();
    type("reason", MARKUP);
    element("confirm").click();
    awaitText("outcome", "eu applied", "us applied");
    awaitText("events", MARKUP, "admin:stack", "✓✓ ✓✓");
    assertThat(eu.holds(name, MARKUP)).isFalse();

    Files.write(Path.of("target/console.png"), browser.getScreenshotAs(OutputType.BYTES));
    assertThat(browser.findElements(By.cssSelector("main img, main b"))).isEmpty();
    assertThat(browser.getTitle()).isEqualTo("Tidemark");
    assertThat(
            (List<?>)
                browser.executeScript(
                    "return performance.getEntriesByType('resource').map(entry => entry.name)"))
        .isNotEmpty()
        .allMatch(url -> url.toString().startsWith(eu.invalidator.adminUrl()));
  }

  @Test
  void viewerSignsInByLinkCannotPublishAndIsToldWhenThePageIsOutOfDate() {
    browser.get(us.invalidator.adminUrl() + "/console/#token=" + us.invalidator.readOnlyToken());
    awaitText("who", "viewer (read-only)");
    assertThat(browser.getCurrentUrl()).doesNotContain("token");
    awaitText("events", "keeps no ledger");
    type("tags", tag);
    element("dry-run").click();
    awaitText("outcome", "0 entries", "read-only");
    assertThat(element("confirm").isEnabled()).isFalse();

    us.invalidator.freeze();
    try {
      awaitText("trouble", "out of date");
    } finally {
      us.invalidator.thaw();
    }
  }

  private void signIn(String token) {
    await().ignoreExceptions().until(() -> element("token").isDisplayed());
    type("token", token + Keys.ENTER);
  }

  private void type(String id, String text) {
    element(id).sendKeys(text);
  }

  private WebElement element(String id) {
    return browser.findElement(By.id(id));
  }

  private void awaitText(String id, String... texts) {
    await()
        .ignoreExceptions()
        .pollInterval(Duration.ofMillis(100))
        .untilAsserted(() -> assertThat(element(id).getText()).contains(texts));
  }
}
