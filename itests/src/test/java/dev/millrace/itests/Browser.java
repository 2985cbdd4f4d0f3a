package dev.millrace.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.fixtures.Await;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, which can reach this machine alone. */
public final class Browser implements AutoCloseable {
  public final ChromeDriver driver;

  /** Skips the test if there is none, unless the property {@code browser.required} is true. */
  public Browser(String... flags) {
    Optional<File> chromium = onPath("chromium", "chromium-browser", "google-chrome");
    Optional<File> chromedriver = onPath("chromedriver");
    String missing = "the console's tests need chromium and chromedriver on the PATH";
    if (chromium.isEmpty() || chromedriver.isEmpty()) {
      assertThat(Boolean.getBoolean("browser.required")).as(missing).isFalse();
      System.err.println("Skipped: " + missing);
      assumeTrue(false, missing);
    }
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium.get())
            .addArguments(
                "--headless",
                "--window-size=1400,1000",
                "--no-first-run",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-features=BackForwardCache",
                "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    options.addArguments(flags);
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(chromedriver.get()).build(),
            options);
  }

  private static Optional<File> onPath(String... names) {
    return Stream.of(names)
        .flatMap(
            name ->
                Pattern.compile(File.pathSeparator)
                    .splitAsStream(System.getenv("PATH"))
                    .map(folder -> new File(folder, name)))
        .filter(File::canExecute)
        .findFirst();
  }

  /** Loads a page afresh. */
  public void open(String url) {
    driver.get("about:blank");
    errors();
    driver.get(url);
  }

  /** Runs the body of an async function. */
  public Object run(String script, Object... arguments) {
    return driver.executeScript(
        "return (async (...args) => {" + script + "})(...arguments)", arguments);
  }

  /** The text of all visible matches. */
  public String text(String selector) {
    return (String)
        run(
            "return [...document.querySelectorAll(args[0])].filter(e => e.checkVisibility()).map(e => e.innerText).join('\\n')",
            selector);
  }

  public void awaitText(String selector, String part) throws Exception {
    try {
      Await.until(() -> text(selector).contains(part));
    } catch (AssertionError e) {
      throw new AssertionError(
          selector + " never showed '" + part + "' in:\n" + text("body") + "\n" + errors(), e);
    }
  }

  /** Tries until the element is there and stays long enough. */
  public void click(String selector) throws Exception {
    Await.until(
        () -> {
          try {
            WebElement element = driver.findElement(By.cssSelector(selector));
            if (!element.isEnabled()) {
              return false;
            }
            element.click();
            return true;
          } catch (org.openqa.selenium.NoSuchElementException
              | StaleElementReferenceException
              | org.openqa.selenium.ElementNotInteractableException notYet) {
            return false;
          }
        });
  }

  /** How many pixels of a plot have a colour that is no grey. */
  public long colouredPixels(String selector) {
    return (Long)
        run(
            """
        const canvas = document.querySelector(args[0] + ' canvas');
        if (!canvas) return 0;
        const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        let count = 0;
        for (let i = 0; i < data.length; i += 4) count += data[i + 3] > 100 && Math.abs(data[i] - data[i + 2]) > 80;
        return count;
        """,
            selector);
  }

  /** Those of scripts, of requests and of the security policy, since it was last asked. */
  public List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }
}
