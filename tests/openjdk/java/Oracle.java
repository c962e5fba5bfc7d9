import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.*;

/**
 * Usage: Oracle FOLDER CLASS. Runs a class with a counter in every basic block, and prints
 * method,calls,opcodes. It shares no code with the agent, and derives nothing. Run it unverified.
 */
public class Oracle extends ClassLoader {
    static final List<String> names = new ArrayList<>();
    static final long[] totals = new long[100_000];

    public static void add(int index, int amount) {
        totals[index] += amount;
    }

    static InsnList adding(int index, LdcInsnNode amount) {
        InsnList list = new InsnList();
        list.add(new LdcInsnNode(index));
        list.add(amount);
        list.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "Oracle", "add", "(II)V"));
        return list;
    }

    static List<LabelNode> targets(AbstractInsnNode node) {
        List<LabelNode> labels = new ArrayList<>();
        if (node instanceof JumpInsnNode jump) {
            labels.add(jump.label);
        } else if (node instanceof TableSwitchInsnNode table) {
            labels.add(table.dflt);
            labels.addAll(table.labels);
        } else if (node instanceof LookupSwitchInsnNode lookUp) {
            labels.add(lookUp.dflt);
            labels.addAll(lookUp.labels);
        }
        return labels;
    }

    static void count(MethodNode method, int index) {
        Set<AbstractInsnNode> leaders = new HashSet<>();
        method.tryCatchBlocks.forEach(handler -> leaders.add(handler.handler));
        method.instructions.forEach(node -> leaders.addAll(targets(node)));
        LdcInsnNode size = null;
        for (AbstractInsnNode node : method.instructions.toArray()) {
            int opcode = node.getOpcode();
            if (leaders.contains(node)) size = null;
            if (opcode < 0) continue;
            if (size == null) method.instructions.insertBefore(node, adding(index + 1, size = new LdcInsnNode(0)));
            size.cst = (Integer) size.cst + 1;
            boolean returns = opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
            if (returns || opcode == Opcodes.ATHROW || !targets(node).isEmpty()) size = null;
        }
        method.instructions.insert(adding(index, new LdcInsnNode(1)));
    }

    public static void main(String[] args) throws Exception {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(Path.of(args[0], args[1] + ".class"))).accept(type, ClassReader.SKIP_FRAMES);
        for (MethodNode method : type.methods) {
            count(method, 2 * names.size());
            method.maxStack += 2;
            names.add(type.name + "." + method.name + method.desc);
        }
        ClassWriter writer = new ClassWriter(0);
        type.accept(writer);
        byte[] bytes = writer.toByteArray();
        new Oracle().defineClass(null, bytes, 0, bytes.length).getMethod("main", String[].class).invoke(null, (Object) args);
        for (int i = 0; i < names.size(); i++)
            System.out.println(names.get(i) + "," + totals[2 * i] + "," + totals[2 * i + 1]);
    }
}
