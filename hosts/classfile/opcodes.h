/* The instructions of the Java virtual machine (JVMS chapter 6): names, lengths and branches. */
#ifndef HOSTS_CLASSFILE_OPCODES_H
#define HOSTS_CLASSFILE_OPCODES_H

#include "hosts/classfile/bytes.h"

/* X(name, length) for each opcode, from 0 up. A length of 0 depends on the operands. */
/* clang-format off */
#define CF_OPCODES(X) \
    X(NOP, 1) X(ACONST_NULL, 1) X(ICONST_M1, 1) X(ICONST_0, 1) X(ICONST_1, 1) X(ICONST_2, 1) \
    X(ICONST_3, 1) X(ICONST_4, 1) X(ICONST_5, 1) X(LCONST_0, 1) X(LCONST_1, 1) X(FCONST_0, 1) \
    X(FCONST_1, 1) X(FCONST_2, 1) X(DCONST_0, 1) X(DCONST_1, 1) X(BIPUSH, 2) X(SIPUSH, 3) \
    X(LDC, 2) X(LDC_W, 3) X(LDC2_W, 3) X(ILOAD, 2) X(LLOAD, 2) X(FLOAD, 2) X(DLOAD, 2) X(ALOAD, 2) \
    X(ILOAD_0, 1) X(ILOAD_1, 1) X(ILOAD_2, 1) X(ILOAD_3, 1) X(LLOAD_0, 1) X(LLOAD_1, 1) \
    X(LLOAD_2, 1) X(LLOAD_3, 1) X(FLOAD_0, 1) X(FLOAD_1, 1) X(FLOAD_2, 1) X(FLOAD_3, 1) \
    X(DLOAD_0, 1) X(DLOAD_1, 1) X(DLOAD_2, 1) X(DLOAD_3, 1) X(ALOAD_0, 1) X(ALOAD_1, 1) \
    X(ALOAD_2, 1) X(ALOAD_3, 1) X(IALOAD, 1) X(LALOAD, 1) X(FALOAD, 1) X(DALOAD, 1) X(AALOAD, 1) \
    X(BALOAD, 1) X(CALOAD, 1) X(SALOAD, 1) X(ISTORE, 2) X(LSTORE, 2) X(FSTORE, 2) X(DSTORE, 2) \
    X(ASTORE, 2) X(ISTORE_0, 1) X(ISTORE_1, 1) X(ISTORE_2, 1) X(ISTORE_3, 1) X(LSTORE_0, 1) \
    X(LSTORE_1, 1) X(LSTORE_2, 1) X(LSTORE_3, 1) X(FSTORE_0, 1) X(FSTORE_1, 1) X(FSTORE_2, 1) \
    X(FSTORE_3, 1) X(DSTORE_0, 1) X(DSTORE_1, 1) X(DSTORE_2, 1) X(DSTORE_3, 1) X(ASTORE_0, 1) \
    X(ASTORE_1, 1) X(ASTORE_2, 1) X(ASTORE_3, 1) X(IASTORE, 1) X(LASTORE, 1) X(FASTORE, 1) \
    X(DASTORE, 1) X(AASTORE, 1) X(BASTORE, 1) X(CASTORE, 1) X(SASTORE, 1) X(POP, 1) X(POP2, 1) \
    X(DUP, 1) X(DUP_X1, 1) X(DUP_X2, 1) X(DUP2, 1) X(DUP2_X1, 1) X(DUP2_X2, 1) X(SWAP, 1) \
    X(IADD, 1) X(LADD, 1) X(FADD, 1) X(DADD, 1) X(ISUB, 1) X(LSUB, 1) X(FSUB, 1) X(DSUB, 1) \
    X(IMUL, 1) X(LMUL, 1) X(FMUL, 1) X(DMUL, 1) X(IDIV, 1) X(LDIV, 1) X(FDIV, 1) X(DDIV, 1) \
    X(IREM, 1) X(LREM, 1) X(FREM, 1) X(DREM, 1) X(INEG, 1) X(LNEG, 1) X(FNEG, 1) X(DNEG, 1) \
    X(ISHL, 1) X(LSHL, 1) X(ISHR, 1) X(LSHR, 1) X(IUSHR, 1) X(LUSHR, 1) X(IAND, 1) X(LAND, 1) \
    X(IOR, 1) X(LOR, 1) X(IXOR, 1) X(LXOR, 1) X(IINC, 3) X(I2L, 1) X(I2F, 1) X(I2D, 1) X(L2I, 1) \
    X(L2F, 1) X(L2D, 1) X(F2I, 1) X(F2L, 1) X(F2D, 1) X(D2I, 1) X(D2L, 1) X(D2F, 1) X(I2B, 1) \
    X(I2C, 1) X(I2S, 1) X(LCMP, 1) X(FCMPL, 1) X(FCMPG, 1) X(DCMPL, 1) X(DCMPG, 1) X(IFEQ, 3) \
    X(IFNE, 3) X(IFLT, 3) X(IFGE, 3) X(IFGT, 3) X(IFLE, 3) X(IF_ICMPEQ, 3) X(IF_ICMPNE, 3) \
    X(IF_ICMPLT, 3) X(IF_ICMPGE, 3) X(IF_ICMPGT, 3) X(IF_ICMPLE, 3) X(IF_ACMPEQ, 3) \
    X(IF_ACMPNE, 3) X(GOTO, 3) X(JSR, 3) X(RET, 2) X(TABLESWITCH, 0) X(LOOKUPSWITCH, 0) \
    X(IRETURN, 1) X(LRETURN, 1) X(FRETURN, 1) X(DRETURN, 1) X(ARETURN, 1) X(RETURN, 1) \
    X(GETSTATIC, 3) X(PUTSTATIC, 3) X(GETFIELD, 3) X(PUTFIELD, 3) X(INVOKEVIRTUAL, 3) \
    X(INVOKESPECIAL, 3) X(INVOKESTATIC, 3) X(INVOKEINTERFACE, 5) X(INVOKEDYNAMIC, 5) X(NEW, 3) \
    X(NEWARRAY, 2) X(ANEWARRAY, 3) X(ARRAYLENGTH, 1) X(ATHROW, 1) X(CHECKCAST, 3) X(INSTANCEOF, 3) \
    X(MONITORENTER, 1) X(MONITOREXIT, 1) X(WIDE, 0) X(MULTIANEWARRAY, 4) X(IFNULL, 3) \
    X(IFNONNULL, 3) X(GOTO_W, 5) X(JSR_W, 5)
/* clang-format on */

enum cf_opcode {
#define CF_ENUMERATE(name, length) OP_##name,
    CF_OPCODES(CF_ENUMERATE)
#undef CF_ENUMERATE
};

#define CF_OPCODE_COUNT (OP_JSR_W + 1)

/* The operand of a newarray that makes a boolean[]. */
#define CF_BOOLEAN_ARRAY 4

/* Where control goes after an instruction that throws nothing. */
enum cf_flow {
    CF_FLOW_NEXT,
    CF_FLOW_BRANCH, /* to its target, or on */
    CF_FLOW_JUMP,
    CF_FLOW_SWITCH,
    CF_FLOW_SUBROUTINE, /* jsr: to its target, and later on */
    CF_FLOW_END         /* a return, athrow or ret */
};

/* "IADD", or NULL if there is no such opcode. */
const char *cf_opcode_name(uint8_t opcode);

/* The length of the instruction at `offset`, which is below `length`. It is 0 if the instruction is
 * unknown, malformed or cut off. The functions below take only instructions that have a length. */
uint32_t cf_instruction_length(const uint8_t *code, uint32_t length, uint32_t offset);

enum cf_flow cf_flow_at(const uint8_t *code, uint32_t offset);

/* The target of a branch, jump or jsr. Only a graph checks that it is within the code. */
uint32_t cf_branch_target(const uint8_t *code, uint32_t offset);

/* A tableswitch or a lookupswitch. */
struct cf_switch {
    bool is_table;
    uint32_t offset;
    uint32_t default_target;
    uint32_t count; /* of cases, without the default */
    int32_t low;    /* a table's first value */
    const uint8_t *cases;
};

struct cf_switch cf_switch_at(const uint8_t *code, uint32_t offset);
int32_t cf_switch_value(const struct cf_switch *table, uint32_t index);
uint32_t cf_switch_target(const struct cf_switch *table, uint32_t index);

#endif
