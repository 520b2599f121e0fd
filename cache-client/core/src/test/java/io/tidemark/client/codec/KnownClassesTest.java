package io.tidemark.client.codec;

import static io.tidemark.client.codec.RoundTrip.codec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.core.type.TypeReference;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which classes bytes can name. */
class KnownClassesTest {
  sealed interface Shape permits Circle {}

  record Circle(Animal owner) implements Shape {}

  @JsonSubTypes(@JsonSubTypes.Type(Cat.class))
  interface Animal {}

  record Cat() implements Animal {}

  record Stranger() {}

  private static final String SOURCE =
      """
      import java.io.*;
      import java.util.*;
      public class App {
        record Same(int a) {}
        record Reordered(%s) {}
        static class Retyped { %s }
        static class Hooked extends ArrayList<String> { %s }
        static class Versioned implements Serializable { static final long serialVersionUID = %s; }
        enum Colour { %s }
        public static List<Object> values() {
          return List.of(new Same(1), Colour.RED,
              new Reordered(1, 2), new Retyped(), new Hooked(), new Versioned());
        }
      }
      """;

  @Test
  void declaredTypeAllowsWhatItLeadsTo() throws Exception {
    ObjectCodec reader = codec();
    reader.allow(new TypeReference<Map<String, List<? extends Shape[]>>>() {}.getType());
    Shape[] value = {new Circle(new Cat())};

    assertThat(reader.decode(codec().encode(value))).isEqualTo(value);
  }

  @Test
  void otherClassIsUnknownUntilThisCodecHasWrittenIt() throws Exception {
    for (Object value :
        List.of(
            new Stranger(),
            Stranger.class,
            new Stranger[0],
            Collections.singleton(new Stranger()))) {
      ObjectCodec reader = codec();
      byte[] bytes = codec().encode(value);

      assertThatThrownBy(() -> reader.decode(bytes)).isInstanceOf(UnknownClassException.class);
      reader.encode(new Stranger());
      assertThat(reader.decode(bytes)).isEqualTo(value);
    }
  }

  @Test
  void changedClassIsUnknownAndAnUnchangedOneIsRead(@TempDir Path folder) throws Exception {
    String before = SOURCE.formatted("int a, int b", "List<Long> a;", "int a;", 1, "RED, BLUE");
    String after = SOURCE.formatted("int b, int a", "List<String> a;", "int a, b;", 2, "BLUE, RED");
    try (URLClassLoader one = compile(folder.resolve("one"), before);
        URLClassLoader other = compile(folder.resolve("other"), after)) {
      List<?> written = values(one);
      List<?> current = values(other);
      ObjectCodec reader = codec();
      reader.encode(current);

      for (int i = 0; i < 2; i++) {
        assertThat(reader.decode(codec().encode(written.get(i)))).isEqualTo(current.get(i));
      }
      for (Object changed : written.subList(2, written.size())) {
        byte[] bytes = codec().encode(changed);
        assertThatThrownBy(() -> reader.decode(bytes)).isInstanceOf(UnknownClassException.class);
      }
    }
  }

  @Test
  void bytesHoldNoClassNameAndAskNoLoaderForOne() throws Exception {
    List<String> asked = new ArrayList<>();
    ClassLoader watching =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          public Class<?> loadClass(String name) throws ClassNotFoundException {
            asked.add(name);
            return super.loadClass(name);
          }
        };
    byte[] bytes = codec().encode(List.of(ClassesTest.hooked(), Stranger.class, new Cat()));
    ClassLoader usual = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(watching);
    try {
      assertThatThrownBy(() -> codec().decode(bytes)).isInstanceOf(UnknownClassException.class);
    } finally {
      Thread.currentThread().setContextClassLoader(usual);
    }

    assertThat(asked).noneMatch(name -> name.startsWith("io.tidemark"));
    assertThat(new String(bytes, StandardCharsets.ISO_8859_1)).doesNotContain("tidemark", "java");
  }

  @Test
  void classNameInAProtobufMessageMustBeAllowed() throws Exception {
    ObjectCodec codec = codec();
    String bytes = new String(codec.encode(LibrariesTest.MESSAGE), StandardCharsets.ISO_8859_1);
    byte[] renamed =
        bytes.replace("protobuf.Struct", "protobuf.Syntax").getBytes(StandardCharsets.ISO_8859_1);

    assertThatThrownBy(() -> codec.decode(Envelope.seal(renamed)))
        .hasMessageContaining("not allowed");
  }

  private static List<?> values(ClassLoader loader) throws ReflectiveOperationException {
    return (List<?>) loader.loadClass("App").getMethod("values").invoke(null);
  }

  private static URLClassLoader compile(Path folder, String source) throws IOException {
    Path file = Files.writeString(Files.createDirectory(folder).resolve("App.java"), source);
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", "-cp", folder.toString(), file.toString());
    assertThat(status).isZero();
    return new URLClassLoader(new URL[] {folder.toUri().toURL()});
  }
}
