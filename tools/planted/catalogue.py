"""Faulty implementations, as edits to the text of the C library."""

from dataclasses import dataclass

KINDS = {
    1: "An output left as x + q",
    2: "q packed as q, or N reduced to N",
    3: "The empty message",
    4: "s not checked against N",
    5: "Degenerate keys, and decompression that never fails",
    6: "An output on top of an input",
    7: "A carry lost only at the top of the range",
    9: "Misaligned buffers",
    10: "A rare carry lost at one limb boundary",
    11: "Bytes, words or halves in the wrong order",
    12: "Hash padding and block boundaries",
    13: "A ladder that skips leading zeros",
    14: "Bad peers accepted",
    15: "Conventions and formulas",
    16: "Long messages",
    17: "The comb, and exchange keys",
    18: "Integer products, and products of sums",
    19: "Careless comparisons",
    20: "qDSA",
}

FIELD, LADDER = "backend/portable/field.c", "backend/portable/ladder.c"
COMB, COMPOUND = "base_comb.c", "backend/portable/compound.c"
QDSA, QDSA_VERIFY, QDSA_DH = (f"qdsa/qdsa{part}.c" for part in ("", "_verify", "_dh"))
GLUE = "../harness/library_ops.c"


@dataclass(frozen=True)
class Fault:
    kind: int
    name: str
    file: str
    after: str  # the edit applies to the first `old` that follows this text
    old: str
    new: str
    limb_bits: int = 64

    @property
    def needs_comb(self):
        return self.file in (COMB, COMPOUND)

    def apply(self, source):
        start = source.index(self.old, source.index(self.after))
        return source[:start] + self.new + source[start + len(self.old) :]


def before(kind, name, file, after, anchor, code, limb_bits=64):
    return Fault(kind, name, file, after, anchor, f"{code}\n{anchor}", limb_bits)


def gathered(step):
    return f"({{ uint8_t d = 0; for (int i = 0; i < 16; i++) {step}; !d; }})"


FOLD = "fold_element(r, x, (mk_limb)(2 * carry));"
MULTIPLY = "void multiply_element"
PRODUCT_TERM = "x[i + j] = mk_multiply_limbs(a->limb[j], b[i], x[i + j], &carry);"
ADD_ONE = "fold_element(&next, r->limb, 1);"
LAST_FOLD = "fold_element(r, r->limb, next.limb[TOP_LIMB] >> TOP_BIT);"
FREEZE_OUTPUT = "mk_fe_freeze(slot + i, slot + i);"
WRITE_POINT = "mk_copy_or_clear(point, slot, MK_POINT_BYTES, ok);"
CHECK_PEER = "!mk_run(slot, mk_formula_check_peer, 0)"
CHECK_SHARED = "ok &= mk_run(slot, mk_formula_check_shared, 0);"
S_CHECK = "!mk_scalar_is_reduced(first->signature)"
DECOMPRESS = "return ok & mk_run(slot, mk_formula_decompress,"
CANONICAL_KEY = "is_canonical(slot) & is_canonical(slot + 1)"
ABSORB = "while (length) {"
COMPARE = "mk_equal(digest, state->h, MK_CHALLENGE_BYTES)"
REDUCE_SECRET = "mk_exchange_scalar(scalar, secret)"
UNREDUCED = "(mk_copy(scalar, secret, 32), 1)"
SHORT_SUM = (
    "FINISH_INTO(&unnamed) { mk_fe y; mk_limb *s = unnamed.limb; mk_fe_freeze(&unnamed, x);"
    " mk_fe_freeze(&y, slot + a); s[0] += y.limb[0]; s[1] += y.limb[1] + (s[0] < y.limb[0]);"
    " s[0] += s[1] >> 63; s[1] &= ~0ull >> 1; x = &unnamed; waiting = NULL; }"
)


def reversing(pointer, size, word):
    return f"""for (int i = 0; i < {size} / 2; i++) {{
        uint8_t *x = (uint8_t *)({pointer}) + i, t = *x;
        uint8_t *y = (uint8_t *)({pointer}) + {size} - {word} - i / {word} * {word} + i % {word};
        *x = *y, *y = t; }}"""


NONCE_LENGTH = "view->length"


def at_most(size):
    return f"{NONCE_LENGTH} > {size} ? {size} : {NONCE_LENGTH}"


def nonzero(count):
    """Whether none of the first slots is zero."""
    return f"""({{ uint8_t good = 1; for (int i = 0; i < {count}; i++) {{
        mk_fe_freeze(slot + i, slot + i); good &= !mk_is_zero(slot + i, 16); }} good; }})"""


def lost_carry(name, after, addend, bits, limb):
    """The carry out of one limb ignores the carry into it, which matters only if it is full."""
    new = f"""({{ mk_limb in = 0; for (unsigned i = 0; i < MK_LIMBS; i++) {{
        mk_limb alone = 0, sum = mk_add_limbs(x[i], {addend}[i], &alone), out = alone;
        x[i] = mk_add_limbs(sum, in, &out); in = i == {limb} ? alone : out; }} in; }})"""
    name = f"{name}: a carry through {bits}-bit limb {limb} is lost"
    return Fault(10, name, FIELD, after, f"add_elements(x, {addend})", new, bits)


def short_fold(bits, limb):
    name = f"the fold's carry stops after {bits}-bit limb {limb}"
    new = f"carry = i == {limb} ? 0 : next;"
    return Fault(10, name, FIELD, "void fold_element", "carry = next;", new, bits)


# fmt: off
FAULTS = [
    Fault(1, "an exchange's output is not frozen", "dh.c", "write_point", FREEZE_OUTPUT, ";"),
    Fault(1, "only its first two coordinates are frozen", "dh.c", "write_point", "i < 3", "i < 2"),
    Fault(1, "an encoding's elements are not frozen", "group.c", "freeze_under",
          "mk_fe_freeze(a, a);", ""),
    Fault(1, "a sign bit is read before freezing", "interpreter.c", "case MK_LSB",
          "mk_fe_freeze(slot + a, slot + a);", ""),

    Fault(2, "freezing leaves q as q", FIELD, "void mk_fe_freeze", ADD_ONE, "next = *r;"),
    Fault(2, "freezing ignores the low limb when it compares with q", FIELD, "void mk_fe_freeze",
          ADD_ONE, "next = *r; next.limb[0] = ONES; fold_element(&next, next.limb, 1);", 32),
    Fault(2, "q is not recognised as zero", "interpreter.c", "case MK_IS_ZERO",
          "mk_fe_freeze(slot + a, slot + a);", ""),
    before(2, "N is reduced to N", "scalar.c", "void reduce(",
           "add_scaled(x, N, subtract_multiple(x, N, 1));", "if (mk_equal(x, N, 32)) return;"),
    Fault(2, "scalar reduction lacks its last subtraction", "scalar.c", "void reduce(",
          "add_scaled(x, N, subtract_multiple(x, N, 1));", ""),

    Fault(3, "absorbing is a do-while loop, and runs off the empty message", "shake.c",
          "void mk_shake_absorb(",
          "while (length) {", "length += !length; while (length) {", 32),
    before(3, "signing refuses the empty message", "sign_steps.c", "void mk_nonce",
           "mk_start_nonce(", "view->ok &= view->length != 0;"),
    before(3, "verifying refuses the empty message", "verify.c", "(mk_verify)",
           "return mk_verify_message", "if (!length) return MK_REFUSED;"),

    Fault(4, "s is not checked, so its top bits are ignored", "verify.c", "mk_recommit", S_CHECK,
          "0"),
    Fault(4, "s is reduced mod N, not refused", "verify.c", "mk_recommit", S_CHECK,
          "({ static uint8_t t[48]; mk_copy(t, first->signature, 48); mk_scalar_reduce(t, t);"
          " claim->inputs->signature = t; 0; })"),
    Fault(4, "bit 255 of s is masked off", "verify.c", "mk_recommit", S_CHECK,
          "({ static uint8_t t[32]; mk_copy(t, first->signature, 32); t[31] &= 127;"
          " !mk_scalar_is_reduced(t); })"),
    Fault(4, "only s of 2^251 or more is refused", "verify.c", "mk_recommit", S_CHECK,
          "first->signature[31] >> 3"),

    Fault(5, "decompression never fails", "group.c", "mk_decompress", DECOMPRESS,
          "return 1 | mk_run(slot, mk_formula_decompress,"),
    Fault(5, "u1 = q is accepted", "group.c", "mk_decompress", CANONICAL_KEY,
          "is_canonical(slot + 1)"),
    Fault(5, "the sign bit of v1 is ignored", "group.c", "mk_decompress", "v1_bit << 1", "0"),
    Fault(5, "verifying goes on after [h]Q fails", "base_ladder.c", "mk_combine",
          "!mk_run(slot, mk_formula_recover_wrapped, 0) ||\n        (MK",
          "(mk_run(slot, mk_formula_recover_wrapped, 0), 0) || (MK"),
    Fault(5, "verifying takes a failed T for zeros", "verify.c", "int mk_verify_start",
          "if (has_T == 1) {", "if (!has_T) mk_clear(claim->T, 32); {"),
    Fault(5, "recovery never fails", "group.c", "uint8_t mk_multiply(", "return mk_run",
          "return 1 | mk_run"),

    before(6, "subtraction negates into its output first", FIELD, "void mk_fe_sub",
           "mk_limb x[", "mk_fe_neg(r, b); mk_fe_add(r, a, r); return;"),
    before(6, "the exchange clears its output first", "dh.c", "uint8_t exchange(",
           "if (!mk_read_elements", "mk_clear(shared, MK_POINT_BYTES);"),
    before(6, "the raw ladder clears its output first", "dh.c", "uint8_t scalarmult(",
           "uint8_t ok =", "mk_clear(result, MK_POINT_BYTES);"),
    before(6, "the response keeps 16d in its output", "scalar.c", "void mk_scalar_response",
           "mk_clear(product", "mk_copy(s, x, MK_SCALAR_BYTES);"),

    Fault(7, "negation folds once, and is wrong at 2^128 - 1", FIELD, "void mk_fe_neg",
          "fold_element(r, r->limb, 0);", ""),
    Fault(7, "addition wraps its second carry", FIELD, "void mk_fe_add", FOLD,
          "mk_two_limbs t; mk_copy(&t, x, 16); t += 2 * carry; mk_copy(r, &t, 16);"),
    Fault(7, "the Hadamard transform wraps its second carry", FIELD, "static void butterfly",
          "mk_fe_add(sum, a, b);", """mk_two_limbs x, y; mk_copy(&x, a, 16); mk_copy(&y, b, 16);
          x += y; x += x < y ? 2 : 0; mk_copy(sum, &x, 16);"""),
    Fault(7, "multiplying by a constant drops the carry of its fold", FIELD,
          MULTIPLY, FOLD, f"if (count > 1) {FOLD} else fold_element(r, x, 0);"),
    Fault(7, "a product's fold drops a carry of 2", FIELD, MULTIPLY, FOLD,
          "fold_element(r, x, (mk_limb)(2 * (carry & 1)));"),

    before(9, "absorbing a whole block faults at an odd address", "shake.c",
           "void mk_shake_absorb(", ABSORB,
           "if (length >= MK_SHAKE_RATE && (uintptr_t)bytes % 4) __builtin_trap();"),
    before(9, "absorbing a whole block rounds its address down", "shake.c",
           "void mk_shake_absorb(", ABSORB,
           "if (length >= MK_SHAKE_RATE) bytes -= (uintptr_t)bytes % 2;"),
    before(9, "reading a point faults at an odd address", "group.c", "mk_read_elements",
           "uint8_t ok = 1;", "if ((uintptr_t)bytes % 4) __builtin_trap();"),

    *(short_fold(*place) for place in ((8, 2), (8, 9), (8, 14), (32, 1), (32, 2), (64, 0))),
    *(lost_carry("addition", "void mk_fe_add", "b->limb", bits, limb)
      for bits, limb in ((8, 6), (32, 1), (32, 3), (64, 1))),
    *(lost_carry("a product's reduction", MULTIPLY, "high", bits, limb)
      for bits, limb in ((32, 1), (32, 2), (32, 3), (64, 1))),
    Fault(10, "freezing: a carry through 32-bit limb 1 is lost", FIELD, "void mk_fe_freeze",
          LAST_FOLD, f"mk_limb kept = r->limb[2]; {LAST_FOLD} r->limb[2] = kept;", 32),
    *(Fault(10, f"a row of a product: adding {bits}-bit limb {limb} forgets the carry out", FIELD,
            MULTIPLY, PRODUCT_TERM,
            f"{{ mk_limb in = carry; {PRODUCT_TERM} carry -= j == {limb} && in && !x[i + j]; }}",
            bits)
      for bits, limb in ((32, 2), (64, 1))),
    Fault(10, "only squaring's fold stops after 64 bits", FIELD, MULTIPLY, FOLD,
          f"mk_limb kept = x[1] & ONES >> 1; {FOLD} if (b == a->limb) r->limb[1] = kept;"),
    Fault(10, "only a constant's fold stops after 64 bits", FIELD, MULTIPLY, FOLD,
          f"mk_limb kept = x[1] & ONES >> 1; {FOLD} if (count == 1) r->limb[1] = kept;"),
    before(10, "Karatsuba takes equal halves for a negative difference", FIELD, "void mk_fe_mul(",
           "multiply_element(r, a, b->limb, MK_LIMBS);",
           "if (a->limb[0] == a->limb[1] && b->limb[0] > b->limb[1]) { mk_fe t = {{0, 1}}, u;"
           " multiply_element(&u, a, b->limb, MK_LIMBS); mk_fe_add(r, &u, &t); return; }"),
    Fault(10, "scalars: a borrow through digit 3 is lost", "scalar.c", "digit subtract_multiple",
          "*x = (digit)~product_digit(t, *y++, (digit) ~*x, &borrow);",
          "{ digit alone = 0; product_digit(t, *y, (digit) ~*x, &alone);"
          " *x = (digit)~product_digit(t, *y++, (digit) ~*x, &borrow);"
          " if (i == DIGITS - 3 && t == 1) borrow = alone; }"),
    Fault(10, "scalars: long reduction has no second round", "scalar.c", "void reduce_long",
          "subtract_multiple(x + extra, M, spare);", ""),
    Fault(10, "scalars: long reduction ignores its spare bit", "scalar.c", "void reduce_long",
          "leading - spare", "leading", 8),

    before(11, "an exchange's coordinates are big-endian", "dh.c", "write_point", WRITE_POINT,
           "".join(reversing(f"slot + {i}", 16, 1) for i in range(3))),
    before(11, "a scalar's 32-bit words are reversed", "dh.c", "uint8_t exchange(",
           "ok &= mk_secret_ladder", reversing("scalar", 32, 4)),
    before(11, "u0 comes before u1", "group.c", "mk_compress", "return (const uint8_t *)slot;",
           reversing("slot", 32, 16)),
    Fault(11, "the two sign bits are exchanged", "group.c", "mk_compress",
          "freeze_under(slot, bits & 1);", "bits = bits >> 1 | (bits & 1) << 1;"
          " freeze_under(slot, bits & 1);"),
    before(11, "the halves of H(d) are exchanged", "sign.c", "void mk_derive_scalar",
           "mk_scalar_times_cofactor", reversing("made->key.expanded", 64, 32)),
    before(11, "h comes before s", "sign.c", "void mk_respond", "\n}",
           "mk_copy(&shares, view->point, 32); mk_copy(view->point, h, 16);"
           " mk_copy(view->point + 16, &shares, 32);"),
    before(11, "the key is hashed before R", "sign_steps.c", "void mk_start_challenge", "\n}",
           reversing("challenge", 64, 32)),

    Fault(12, "the padding is Keccak's, not SHAKE's", "shake.c", "void pad", "0x1f", "0x01"),
    Fault(12, "the two padding bytes do not merge", "shake.c", "void pad",
          "[shake->used] ^= 0x1f;", "[shake->used] ^= shake->used == 167 ? 0 : 0x1f;"),
    Fault(12, "a full last block is not permuted", "shake.c", "void mk_shake_absorb(",
          "used == MK_SHAKE_RATE)", "used == MK_SHAKE_RATE && length)"),
    Fault(12, "the rate is SHAKE256's", "shake.c", "#include", "\n",
          "\n#undef MK_SHAKE_RATE\n#define MK_SHAKE_RATE 136\n"),
    before(12, "the length is kept in one byte", "shake.c", "void mk_shake_absorb(",
           ABSORB, "length &= 255;"),
    Fault(12, "the nonce hashes only the message's first block", "sign_steps.c", "void mk_nonce",
          NONCE_LENGTH, at_most(136)),

    before(13, "the ladder seeks the top set bit, and runs off the scalar 0", "group.c",
           "#else", "mk_ladder_steps(",
           "while (!(scalar[(bits - 1) / 8] >> (bits - 1) % 8 & 1))"
           " if (!--bits) __builtin_trap();"),

    Fault(14, "the peer is not checked", "dh.c", "uint8_t exchange(", CHECK_PEER, "0"),
    Fault(14, "the peer is checked for zeros only", "dh.c", "uint8_t exchange(", CHECK_PEER,
          f"!{nonzero(3)}"),
    Fault(14, "the peer's last coordinate may be q or more", "group.c", "mk_read_elements",
          "while (count--)", "for (count--; count--;)"),
    Fault(14, "the result is not checked", "dh.c", "uint8_t exchange(", CHECK_SHARED, ""),
    Fault(14, "the result is checked for zeros only", "dh.c", "uint8_t exchange(", CHECK_SHARED,
          f"ok &= {nonzero(4)};"),
    Fault(14, "a result with x = 0 is let through", "dh.c", "uint8_t exchange(", CHECK_SHARED,
          f"ok &= (!{nonzero(1)}) | mk_run(slot, mk_formula_check_shared, 0);"),

    Fault(15, "the exchange does not reduce its secret", "dh.c", "uint8_t exchange(",
          REDUCE_SECRET, UNREDUCED),
    Fault(15, "the exchange leaves a secret below 2^250 unreduced", "dh.c", "uint8_t exchange(",
          REDUCE_SECRET, f"secret[31] > 3 ? {REDUCE_SECRET} : {UNREDUCED}"),
    Fault(15, "the raw ladder ignores bit 250", "dh.c", "uint8_t scalarmult(",
          "MK_RAW_SCALAR_BITS", "MK_SCALAR_BITS"),
    before(15, "the raw ladder reduces its scalar", "dh.c", "uint8_t scalarmult(",
           "ok &= mk_raw_ladder",
           "uint8_t m[32]; mk_copy(m, scalar, 32); m[31] &= 7;"
           " mk_scalar_reduce(m, m); scalar = m;"),
    Fault(15, "the cofactor is 8", "scalar.c", "#define COFACTOR", "16", "8"),
    Fault(15, "verifying ignores the last byte of h", "verify.c", "(compare_digest)", COMPARE,
          "mk_equal(digest, state->h, 15)"),
    Fault(15, "verifying ignores the first byte of h", "verify.c", "(compare_digest)", COMPARE,
          "mk_equal(digest + 1, state->h + 1, 15)"),
    Fault(15, "the ladder forgets its last swap", LADDER, "void climb",
          "swap_if(V, swapped, is_echoed);", ""),
    Fault(15, "the step uses x/y twice, as the paper prints it", LADDER, "void xdbladd",
          "&wrapped[i]", "&wrapped[i == 1 ? 0 : i]"),
    Fault(15, "a constant keeps only its low 15 bits", FIELD, "void mk_fe_mul_small",
          "{(mk_limb)c,", "{(mk_limb)c & 0x7fff,"),

    before(16, "verifying keeps 10 bits of the length", "verify.c", "(mk_verify)",
           "mk_claim claim;", "length &= 0x3ff;"),
    before(16, "verifying keeps 16 bits of the length", "verify.c", "(mk_verify)",
           "mk_claim claim;", "length &= 0xffff;"),
    before(16, "verifying stops after 4 KB", "verify.c", "(mk_verify)",
           "mk_claim claim;", "if (length > 4096) length = 4096;"),
    Fault(16, "the nonce hashes at most 32,767 bytes", "sign_steps.c", "void mk_nonce",
          NONCE_LENGTH, at_most(32767)),
    before(16, "the hash counts its blocks in one byte", "shake.c", "void mk_shake_absorb(", ABSORB,
           "length %= 256 * MK_SHAKE_RATE;"),

    before(17, "one entry of the comb is wrong", COMB, "void take_entry", "\n}",
           "uint8_t digits = mk_comb_digits(k, MK_COMB_TEETH, table, round);"
           " if (table == 6 && (digits == 32 + 14 || digits == 31 - 14)) P[0].limb[0] ^= 1;"),
    Fault(17, "the comb's addition folds a sum into its lowest limb only", COMPOUND,
          "#define PLUS(a)", "WAIT(mk_fe_add, x, slot + a)", SHORT_SUM),
    Fault(17, "an exchange key's secret is not reduced", "dh.c", "uint8_t generate(",
          REDUCE_SECRET, UNREDUCED),
    Fault(17, "an exchange key may be the identity", "dh.c", "uint8_t generate(", CHECK_SHARED, ""),

    before(18, "an integer product loses a carry through a word", GLUE, "int op_bigint_mul",
           "return 0;", "if (mk_is_zero(r + 20, 4) && r[24]) r[24]--;"),
    before(18, "an integer square is wrong if its halves are equal", GLUE, "int op_bigint_sqr",
           "return op_",
           "if (mk_equal(a, a + 8, 8)) { op_bigint_mul(r, a, a); r[8]++; return 0; }"),
    Fault(18, "reducing a product: the fold's carry stops after 64 bits", GLUE,
          "int op_bigint_red", "r[i] + (column >> 8)", "r[i] + (i == 8 ? 0 : column >> 8)"),

    Fault(19, "differences are gathered with xor", "verify.c", "(compare_digest)", COMPARE,
          gathered("d ^= digest[i] ^ state->h[i]")),
    Fault(19, "differences are added up", "verify.c", "(compare_digest)", COMPARE,
          gathered("d += digest[i] - state->h[i]")),
    Fault(19, "h is compared as a string", "verify.c", "(compare_digest)", "mk_equal(",
          "!__builtin_strncmp((const char *)digest, (char *)state->h, 16) || mk_equal("),
    Fault(19, "a test for zero reads the low half only", "interpreter.c", "case MK_IS_ZERO",
          "sizeof(mk_fe)", "8"),

    Fault(20, "s + N is accepted", QDSA_VERIFY, "(mk_qdsa_verify)", "mk_claim claim;",
          "mk_claim claim; uint8_t t[64]; mk_copy(t, signature, 64);"
          " mk_scalar_reduce(t + 32, t + 32); signature = t;"),
    Fault(20, "a key of order 1 or 2 is accepted", QDSA, "mk_qdsa_open_key_var",
          "!mk_run(slot, mk_formula_check_shared, 0)", f"!{nonzero(4)}"),
    Fault(20, "a key with a zero coordinate is accepted", QDSA, "mk_qdsa_open_key_var",
          "mk_formula_check_shared", "mk_formula_qdsa_has_large_order"),
    Fault(20, "the exchange's result is not checked", QDSA_DH, "write_compressed",
          "ok &= mk_run(slot, mk_formula_qdsa_has_large_order, 0);", ""),
    Fault(20, "decompression takes q for 0", QDSA, "mk_qdsa_decompress_var",
          "2) &&", "2),"),
    Fault(20, "decompression ignores a missing root", QDSA, "mk_qdsa_decompress_var",
          "mk_run(", "1 | mk_run("),
    Fault(20, "decompression takes τ for 1", QDSA, "uint8_t unpack",
          "encoded[TAU_BYTE] >> 7", "1"),
    Fault(20, "compression leaves a unreduced", QDSA, "mk_qdsa_compress",
          "mk_fe_freeze(slot, slot);", ""),
    Fault(20, "an R that does not decode is let through", QDSA_VERIFY, "(check_var)",
          "mk_qdsa_decompress_var(slot, R)",
          "(mk_qdsa_decompress_var(slot, R), 1)"),
    Fault(20, "the challenge keeps its parity", QDSA, "void mk_qdsa_reduce_challenge",
          "(h[0] ^ parity) & 1", "parity"),
    Fault(20, "the check leaves out the first of its six equations", "qdsa/qdsa_formulas.c",
          "mk_formula_qdsa_check", "MK_AND, 0, 0, 1", "MK_AND, 0, 1, 1"),
    Fault(20, "the check leaves out the second", "qdsa/qdsa_formulas.c",
          "mk_formula_qdsa_check", "MK_AND, 0, 0, 1", "MK_AND, 0, 0, 0"),
]
# fmt: on
