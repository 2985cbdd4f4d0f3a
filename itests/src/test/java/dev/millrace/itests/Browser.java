package dev.millrace.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.fixtures.Await;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/**
 * Headless Chromium, which can reach this machine alone. With the property browser=firefox it is
 * Firefox.
 */
public final class Browser implements AutoCloseable {
  public static final boolean IS_FIREFOX = "firefox".equals(System.getProperty("browser"));

  public final RemoteWebDriver driver;

  /** Where downloads go. */
  public final Path downloads;

  /** Skips the test if there is none, unless the property {@code browser.required} is true. */
  public Browser(String... flags) throws IOException {
    downloads = Files.createTempDirectory("millrace-downloads");
    driver = IS_FIREFOX ? firefox() : chromium(flags);
  }

  private RemoteWebDriver firefox() {
    FirefoxOptions options =
        new FirefoxOptions()
            .setBinary(onPath("firefox-esr", "firefox").orElseThrow().toPath())
            .addArguments("-headless", "--width=1400", "--height=1000")
            .addPreference("network.dns.forceResolve", "127.0.0.1")
            .addPreference("browser.download.folderList", 2)
            .addPreference("browser.download.dir", downloads.toString())
            .addPreference("browser.download.alwaysOpenPanel", false);
    return new FirefoxDriver(
        new GeckoDriverService.Builder()
            .usingDriverExecutable(onPath("geckodriver").orElseThrow())
            .build(),
        options);
  }

  private RemoteWebDriver chromium(String... flags) {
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
    options.setExperimentalOption(
        "prefs",
        Map.of(
            "download.default_directory",
            downloads.toString(),
            "profile.default_content_setting_values.automatic_downloads",
            1));
    return new ChromeDriver(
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
      // It waits inside the page, since asking from here again and again would take a core from the
      // hub.
      Await.until(
          () ->
              (Boolean)
                  run(
                      """
    const shows = () => [...document.querySelectorAll(args[0])].filter(e => e.checkVisibility()).map(e => e.innerText).join('\\n').includes(args[1]);
    for (let tries = 0; tries < 100 && !shows(); tries++) await new Promise(resume => setTimeout(resume, 10));
    return shows();
    """,
                      selector,
                      part));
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

  public WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** Clicks a link, and returns the file that it downloads. */
  public Path download(String selector, String name) throws Exception {
    Path file = downloads.resolve(name);
    Files.deleteIfExists(file);
    click(selector);
    Await.until(
        () ->
            file.toFile().length() > 0
                && Stream.of(downloads.toFile().list())
                    .noneMatch(other -> other.matches(".*\\.(part|crdownload)")));
    return file;
  }

  /** Moves the mouse over a plot, to shares of its width and height. */
  public Actions pointAt(String plot, double across, double down) {
    WebElement area = find(plot + " .u-over");
    run("args[0].scrollIntoView({block: 'center'})", area);
    return new Actions(driver)
        .moveToElement(
            area,
            (int) Math.round((across - 0.5) * area.getSize().width),
            (int) Math.round((down - 0.5) * area.getSize().height));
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

  /**
   * Those of scripts, of requests and of the security policy, since it was last asked. Firefox does
   * not tell them.
   */
  public List<String> errors() {
    return IS_FIREFOX
        ? List.of()
        : driver.manage().logs().get(LogType.BROWSER).getAll().stream()
            .map(LogEntry::getMessage)
            .toList();
  }

  @Override
  public void close() {
    driver.quit();
    Stream.of(downloads.toFile().listFiles()).forEach(File::delete);
    downloads.toFile().delete();
  }
}
