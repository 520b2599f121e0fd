package io.tidemark.spring.key;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.Label;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * What a method does with fields, read from its bytecode and that of the methods it calls.
 *
 * <p>No experiment on one key can show that 1 km equals 1,000 m. So experiments are trusted only
 * where {@code equals} does nothing but compare fields, as generated code does.
 */
final class MethodScan {
  private static final int MAX_METHODS = 1000;

  /** Calls that compare values, pass them on, or change them in a way that Experiment covers. */
  private static final Pattern COMPARISON =
      Pattern.compile(
          String.join(
              "|",
              "java/util/(Objects|Arrays)\\.(equals|deepEquals|requireNonNull|isNull|nonNull)",
              "java/lang/(Boolean|Byte|Character|Short|Integer|Long|Float|Double)"
                  + "\\.(compare|(double|float)To(Long|Int)Bits)",
              "java/lang/(Boolean.boolean|Character.char|Byte.byte|Short.short|Integer.int"
                  + "|Long.long|Float.float|Double.double)Value",
              "java/lang/String\\.(equalsIgnoreCase|to(Lower|Upper)Case|trim|strip|compareTo)",
              "java/math/BigDecimal\\.(compareTo|stripTrailingZeros)",
              "java/util/(Date.getTime|Optional.ofNullable|List.(copyOf|iterator))",
              "java/util/Collections\\.unmodifiable(List|Set|Map)",
              "kotlin/jvm/internal/Intrinsics\\.(areEqual|check.*)",
              "com/google/common/base/Objects\\.equal",
              "org/springframework/util/ObjectUtils\\.nullSafeEquals",
              "org/apache/commons/lang3?/(builder/EqualsBuilder\\..*|StringUtils\\.equals.*)",
              "org/hibernate/(Hibernate|proxy/\\w+)\\..*"));

  final Set<Field> reads = new HashSet<>();
  final Set<Field> writes = new HashSet<>();

  /** The strings and numbers that it names, such as defaults and limits. */
  final Set<Object> constants = new HashSet<>();

  /** Whether it does more than compare fields, or cannot be read. */
  boolean computes;

  /** Whether the compiler wrote it for a record. */
  boolean isGenerated;

  /** Whether it asks for an object's exact class. */
  boolean usesClass;

  private final Class<?> type;
  private final Set<Method> seen = new HashSet<>();

  MethodScan(Class<?> type, String name, String descriptor) {
    this.type = type;
    follow(type, name, descriptor);
  }

  private void follow(Class<?> owner, String name, String descriptor) {
    Method method = find(owner, name, descriptor);
    if (method != null && method.getDeclaringClass() == Object.class) {
      return;
    }
    if (method == null
        || Modifier.isAbstract(method.getModifiers())
        || Modifier.isNative(method.getModifiers())
        || KeyClass.isPlatform(method.getDeclaringClass())
        || seen.size() > MAX_METHODS) {
      computes = true;
    } else if (seen.add(method)) {
      read(method.getDeclaringClass(), name, descriptor);
    }
  }

  private void read(Class<?> owner, String name, String descriptor) {
    ClassVisitor finder =
        new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String found, String foundDescriptor, String signature, String[] thrown) {
            return found.equals(name) && foundDescriptor.equals(descriptor) ? new Body() : null;
          }
        };
    try (InputStream bytes = owner.getResourceAsStream(ClassUtils.getClassFileName(owner))) {
      new ClassReader(bytes).accept(finder, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    } catch (IOException | RuntimeException | LinkageError e) {
      computes = true;
    }
  }

  private static @Nullable Method find(Class<?> owner, String name, String descriptor) {
    for (Method method : ReflectionUtils.getAllDeclaredMethods(owner)) {
      if (method.getName().equals(name) && Type.getMethodDescriptor(method).equals(descriptor)) {
        return method;
      }
    }
    return null;
  }

  private Class<?> load(String internalName) {
    return ClassUtils.resolveClassName(
        Type.getObjectType(internalName).getClassName(), type.getClassLoader());
  }

  private void readAllFields() {
    ReflectionUtils.doWithFields(
        type, reads::add, field -> !Modifier.isStatic(field.getModifiers()));
  }

  private final class Body extends MethodVisitor {
    Body() {
      super(SpringAsmInfo.ASM_VERSION);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (opcode == Opcodes.GETFIELD || opcode == Opcodes.PUTFIELD) {
        Field field = ReflectionUtils.findField(load(owner), name);
        if (field != null) {
          (opcode == Opcodes.GETFIELD ? reads : writes).add(field);
        }
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      boolean virtual = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
      String signature = name + descriptor;
      computes |= name.equals("toString");
      if (name.matches("get(User|Persistent)?Class")) {
        usesClass = true;
      } else if (name.equals("reflectionEquals")) {
        readAllFields();
      } else if (signature.equals("toList()Ljava/util/List;")
          && Iterable.class.isAssignableFrom(type)) {
        // Spring Data's Sort compares the lists of what it iterates over.
        follow(type, "iterator", "()Ljava/util/Iterator;");
      } else if (!(virtual && signature.matches("equals\\(Ljava/lang/Object;\\)Z|hashCode\\(\\)I"))
          && !(owner.startsWith("java/lang/") && signature.matches("valueOf\\(.\\)L(?!.*Str).*"))
          && !COMPARISON.matcher(owner + "." + name).matches()) {
        Class<?> target = load(owner);
        follow(virtual && target.isAssignableFrom(type) ? type : target, name, descriptor);
      }
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      if (bootstrap.getOwner().equals("java/lang/runtime/ObjectMethods") && seen.size() == 1) {
        isGenerated = true;
        readAllFields();
      } else {
        computes = true;
      }
    }

    @Override
    public void visitTypeInsn(int opcode, String name) {
      if (opcode == Opcodes.INSTANCEOF && !name.startsWith("org/hibernate/")) {
        // Equality with anything but a superclass reaches objects that have other fields.
        Class<?> tested = load(name);
        computes |= tested.isInterface() || !tested.isAssignableFrom(type);
      }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
      constants.add(operand);
    }

    @Override
    public void visitLdcInsn(Object constant) {
      constants.add(constant);
    }

    @Override
    public void visitInsn(int opcode) {
      boolean arithmetic = opcode >= Opcodes.IADD && opcode <= Opcodes.I2S && opcode != Opcodes.I2L;
      boolean element = opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD;
      computes |= arithmetic || element || opcode == Opcodes.ARRAYLENGTH;
      if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5) {
        constants.add(opcode - Opcodes.ICONST_0);
      }
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... labels) {
      computes = true;
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] labels) {
      computes = true;
    }
  }
}
