/* The programs of formulas.h.
 * Generated from the model by `python -m pymukummer.targets.codegen`: do not edit. */
#include "formulas.h"

const mk_fe mk_constants[] MK_FLASH = {
    MK_FE(0x7d5d9c33, 0x07e959bf, 0x27b8c762, 0x11d35e8a),
    MK_FE(0x2703150f, 0x9c594e0c, 0xa7e8302f, 0x93079ce8),
    MK_FE(0x444569af, 0x177a9c1c, 0x721736d8, 0xf288c942),
    MK_FE(0x7f26cfb2, 0x25f42417, 0x316836cf, 0xf8aefb11),
    MK_FE(0x1be0c3dc, 0x2049c2e7, 0xaeb351a6, 0x4e931a48),
    MK_FE(0x23b416cd, 0x8eaba630, 0x64659818, 0xe07e36df),
    MK_FE(0x5db35c38, 0x4447a24d, 0xc7ae3d05, 0x7215441e),
    MK_FE(0x73e334fb, 0xb315130e, 0x05a505c3, 0x1919a746),
    MK_FE(0x5cf8cd3e, 0xecc544c3, 0x81694170, 0xc64669d1),
    MK_FE(0x552ab1b6, 0x3bf79971, 0x6b580648, 0x2d2d21f3),
    MK_FE(0x3bb082e2, 0xf39298fe, 0x43756dc0, 0xdb2ec39f),
    MK_FE(0x15555555, 0x55555555, 0x55555555, 0x55555552),
    MK_FE(0x7fffffff, 0xffffffff, 0xffffffff, 0xfffffff4),
    MK_FE(0x00000000, 0x00000000, 0x00000000, 0x00000016),
    MK_FE(0x00000000, 0x00000000, 0x00000000, 0x00000013),
    MK_FE(0x00000000, 0x00000000, 0x00000000, 0x00000003),
    MK_FE(0x6d44aed4, 0x4aed44ae, 0xd44aed44, 0xaed44aee),
    MK_FE(0x3d70a3d7, 0x0a3d70a3, 0xd70a3d70, 0xa3d70a3d),
    MK_FE(0x28ab3cca, 0x0f694fa0, 0x1b65e2e3, 0xbeee0522),
    MK_FE(0x1c0f8de4, 0x18b6e710, 0xe063c090, 0xf877e561),
    MK_FE(0x1c88abbd, 0x90aaa71b, 0x455ced9f, 0x366658d2),
    MK_FE(0x3770e3f5, 0x1ea559e5, 0x0f20ef8c, 0x024cde33),
    MK_FE(0x7a4ac62c, 0x1905528d, 0x4e3099a4, 0x627ff562),
    MK_FE(0x289a1f56, 0xf1f88aba, 0xbcf1915e, 0x1c4c847a),
    MK_FE(0x14c29cc2, 0x01c248b0, 0xa9adb3ab, 0x510db1d5),
    MK_FE(0x6bb2f054, 0x8703baa2, 0xa1873750, 0xf1d9bdc2),
    MK_FE(0x460e6582, 0x26757678, 0xfd2d7d1e, 0x73732c5c),
    MK_FE(0x4d66b3d4, 0x0559ff79, 0x95cf3936, 0x7c2c4cb2),
    MK_FE(0x7a759868, 0xd01948ff, 0x002d6c0e, 0xd3672217),
    MK_FE(0x6a351d94, 0x21e4a757, 0x5f75bfae, 0x67c33b15),
    MK_FE(0x1821e675, 0x1bcad76c, 0x2c64fb8c, 0x4a586ecf),
    MK_FE(0x47ca7e7e, 0x3324f392, 0x313c69da, 0x9d9f2fa0),
    MK_FE(0x706b0303, 0x99b618db, 0x9d872c4a, 0xc4c1a0be),
    MK_FE(0x71886062, 0x88f105cf, 0xec44f7bc, 0xd170a2bb),
    MK_FE(0x2cdfa36d, 0xdfba4449, 0x4040c8cc, 0xf8a5febf),
    MK_FE(0x73e799e3, 0x6d9fcc21, 0x0c9cd1b1, 0x64c39a35),
    MK_FE(0x1edd6ee4, 0x8e0c2f16, 0xf537cd79, 0x1e4a8d6e),
    MK_FE(0x4b9e333f, 0x48b6069c, 0xc47dc236, 0x188df6e8),
    MK_FE(0x219cc3f8, 0xbb9dfe2b, 0x39ad9e9f, 0x6463e172),
    MK_FE(0x00000000, 0x00000000, 0x00000000, 0x00000001),
    MK_FE(0x00d26a12, 0xf16ae9d0, 0x0045bb92, 0xc5382a8e),
    MK_FE(0x432b709d, 0x2d580198, 0x2f927bb5, 0x31f0f535),
    MK_FE(0x00000000, 0x00000000, 0x00000000, 0x00000000),
    MK_FE(0x20528d98, 0x2585ffa2, 0x3ebc52ec, 0xadad937d),
};

const uint16_t mk_factors[] MK_FLASH = {
    11, 19, 22, 3, 833, 2499, 1617, 561, 114, 57, 66, 418,
};

const mk_step mk_formula_generator[] MK_FLASH = {
    {MK_LOAD, 0, 0, 0}, {MK_LOAD, 1, 1, 0}, {MK_LOAD, 2, 2, 0}, {MK_LOAD, 3, 3, 0},
    {MK_LOAD, 4, 4, 0}, {MK_LOAD, 5, 5, 0}, {MK_LOAD, 6, 6, 0}, {MK_END, 0, 0, 0},
};

const mk_step mk_formula_project[] MK_FLASH = {
    {MK_SQR, 2, 3, 1}, {MK_LOAD, 3, 7, 0}, {MK_SUB, 3, 3, 1}, {MK_LOAD, 4, 8, 0},
    {MK_SUB, 4, 4, 1}, {MK_LOAD, 5, 9, 0}, {MK_SUB, 5, 5, 1}, {MK_LOAD, 6, 10, 0},
    {MK_SUB, 6, 6, 1}, {MK_LOAD, 7, 11, 0}, {MK_ADD, 7, 7, 0}, {MK_LOAD, 8, 7, 0},
    {MK_ADD, 8, 7, 8}, {MK_MUL, 5, 8, 5}, {MK_MUL, 5, 1, 5}, {MK_LOAD, 8, 9, 0},
    {MK_ADD, 7, 7, 8}, {MK_MUL, 3, 7, 3}, {MK_MUL, 3, 1, 3}, {MK_SUB, 3, 3, 2},
    {MK_SUB, 5, 5, 2}, {MK_MUL_SMALL, 3, 3, 0}, {MK_NEG, 3, 3, 0}, {MK_MUL_SMALL, 5, 5, 1},
    {MK_LOAD, 7, 7, 0}, {MK_ADD, 7, 7, 0}, {MK_MUL, 7, 7, 4}, {MK_ADD, 4, 7, 4},
    {MK_MUL, 4, 1, 4}, {MK_LOAD, 7, 9, 0}, {MK_ADD, 0, 7, 0}, {MK_MUL, 0, 0, 6},
    {MK_ADD, 0, 0, 6}, {MK_MUL, 0, 1, 0}, {MK_SUB, 1, 4, 2}, {MK_SUB, 0, 0, 2},
    {MK_MUL_SMALL, 1, 1, 2}, {MK_MUL_SMALL, 0, 0, 3}, {MK_COPY, 2, 5, 0}, {MK_COPY, 4, 0, 0},
    {MK_COPY, 0, 3, 0}, {MK_COPY, 3, 4, 0}, {MK_END, 0, 0, 0},
};

const mk_step mk_formula_wrap[] MK_FLASH = {
    {MK_MUL, 4, 1, 2}, {MK_MUL, 5, 4, 3}, {MK_SQR, 6, 5, 1}, {MK_MUL, 6, 6, 5},
    {MK_SQR, 7, 6, 2}, {MK_MUL, 6, 7, 6}, {MK_SQR, 6, 6, 1}, {MK_MUL, 6, 6, 5},
    {MK_SQR, 7, 6, 5}, {MK_MUL, 7, 7, 6}, {MK_SQR, 8, 7, 10}, {MK_MUL, 7, 8, 7},
    {MK_SQR, 8, 7, 20}, {MK_MUL, 7, 8, 7}, {MK_SQR, 8, 7, 40}, {MK_MUL, 8, 8, 7},
    {MK_SQR, 8, 8, 40}, {MK_MUL, 7, 8, 7}, {MK_SQR, 7, 7, 5}, {MK_MUL, 6, 7, 6},
    {MK_SQR, 6, 6, 2}, {MK_MUL, 5, 6, 5}, {MK_MUL, 0, 0, 5}, {MK_MUL, 3, 0, 3},
    {MK_MUL, 2, 3, 2}, {MK_MUL, 1, 3, 1}, {MK_MUL, 0, 4, 0}, {MK_COPY, 3, 0, 0},
    {MK_COPY, 0, 2, 0}, {MK_COPY, 2, 3, 0}, {MK_END, 0, 0, 0},
};

const mk_step mk_formula_ladder_start[] MK_FLASH = {
    {MK_MUL, 8, 1, 2}, {MK_MUL, 9, 0, 2}, {MK_MUL, 10, 0, 1}, {MK_MUL, 7, 10, 2},
    {MK_LOAD, 3, 12, 0}, {MK_LOAD, 4, 13, 0}, {MK_LOAD, 5, 14, 0}, {MK_LOAD, 6, 15, 0},
    {MK_END, 0, 0, 0},
};

const mk_step mk_formula_check_peer[] MK_FLASH = {
    {MK_MUL, 3, 1, 2}, {MK_MUL, 4, 0, 2}, {MK_MUL, 5, 0, 1}, {MK_MUL, 6, 5, 2},
    {MK_MUL, 7, 6, 3}, {MK_MUL, 8, 4, 5}, {MK_SQR, 9, 6, 1}, {MK_SQR, 10, 3, 1},
    {MK_ADD, 9, 9, 10}, {MK_SQR, 10, 4, 1}, {MK_ADD, 9, 9, 10}, {MK_SQR, 10, 5, 1},
    {MK_ADD, 9, 9, 10}, {MK_MUL, 10, 6, 5}, {MK_MUL, 6, 6, 4}, {MK_MUL, 4, 3, 4},
    {MK_ADD, 4, 10, 4}, {MK_LOAD, 10, 16, 0}, {MK_MUL, 4, 10, 4}, {MK_SUB, 4, 9, 4},
    {MK_MUL, 3, 3, 5}, {MK_ADD, 3, 6, 3}, {MK_LOAD, 5, 17, 0}, {MK_MUL, 3, 5, 3},
    {MK_SUB, 3, 4, 3}, {MK_ADD, 4, 7, 8}, {MK_LOAD, 5, 18, 0}, {MK_MUL, 4, 5, 4},
    {MK_SUB, 3, 3, 4}, {MK_LOAD, 4, 19, 0}, {MK_MUL, 4, 4, 7}, {MK_MUL, 4, 4, 8},
    {MK_SQR, 3, 3, 1}, {MK_SUB, 3, 4, 3}, {MK_IS_ZERO, 0, 3, 0}, {MK_IS_ZERO, 1, 0, 0},
    {MK_IS_ZERO, 2, 1, 0}, {MK_OR, 1, 1, 2}, {MK_IS_ZERO, 2, 2, 0}, {MK_OR, 1, 1, 2},
    {MK_SET, 2, 1, 0}, {MK_XOR, 1, 1, 2}, {MK_AND, 0, 0, 1}, {MK_END, 0, 1, 0},
};

const mk_step mk_formula_check_shared[] MK_FLASH = {
    {MK_IS_ZERO, 0, 0, 0}, {MK_IS_ZERO, 1, 1, 0}, {MK_OR, 0, 0, 1}, {MK_IS_ZERO, 1, 2, 0},
    {MK_OR, 0, 0, 1}, {MK_IS_ZERO, 1, 3, 0}, {MK_OR, 0, 0, 1}, {MK_SET, 1, 1, 0},
    {MK_XOR, 0, 0, 1}, {MK_ADD, 4, 0, 1}, {MK_SUB, 5, 0, 1}, {MK_ADD, 6, 2, 3},
    {MK_SUB, 7, 2, 3}, {MK_ADD, 8, 4, 6}, {MK_SUB, 4, 4, 6}, {MK_SQR, 6, 8, 1},
    {MK_SQR, 4, 4, 1}, {MK_MUL_SMALL, 6, 6, 4}, {MK_NEG, 6, 6, 0}, {MK_MUL_SMALL, 4, 4, 5},
    {MK_ADD, 8, 5, 7}, {MK_SUB, 5, 5, 7}, {MK_SQR, 7, 8, 1}, {MK_SQR, 5, 5, 1},
    {MK_MUL_SMALL, 7, 7, 6}, {MK_MUL_SMALL, 5, 5, 7}, {MK_ADD, 8, 6, 4}, {MK_SUB, 4, 6, 4},
    {MK_ADD, 6, 7, 5}, {MK_SUB, 5, 7, 5}, {MK_ADD, 7, 8, 6}, {MK_SUB, 6, 8, 6},
    {MK_SQR, 7, 7, 1}, {MK_SQR, 6, 6, 1}, {MK_MUL_SMALL, 7, 7, 8}, {MK_MUL_SMALL, 6, 6, 9},
    {MK_NEG, 6, 6, 0}, {MK_MUL_SMALL, 7, 7, 8}, {MK_MUL_SMALL, 6, 6, 9}, {MK_NEG, 6, 6, 0},
    {MK_SUB, 6, 7, 6}, {MK_IS_ZERO, 1, 6, 0}, {MK_ADD, 6, 4, 5}, {MK_SUB, 4, 4, 5},
    {MK_SQR, 5, 6, 1}, {MK_SQR, 4, 4, 1}, {MK_MUL_SMALL, 5, 5, 10}, {MK_NEG, 5, 5, 0},
    {MK_MUL_SMALL, 4, 4, 11}, {MK_NEG, 4, 4, 0}, {MK_MUL_SMALL, 5, 5, 10}, {MK_NEG, 5, 5, 0},
    {MK_MUL_SMALL, 4, 4, 11}, {MK_NEG, 4, 4, 0}, {MK_SUB, 5, 7, 5}, {MK_IS_ZERO, 2, 5, 0},
    {MK_AND, 1, 1, 2}, {MK_SUB, 4, 7, 4}, {MK_IS_ZERO, 2, 4, 0}, {MK_AND, 1, 1, 2},
    {MK_SET, 2, 1, 0}, {MK_XOR, 1, 1, 2}, {MK_AND, 0, 0, 1}, {MK_END, 0, 1, 0},
};

const mk_step mk_formula_recover_wrapped[] MK_FLASH = {
    {MK_MUL, 0, 5, 6}, {MK_MUL, 1, 4, 5}, {MK_MUL, 4, 4, 6}, {MK_MUL, 5, 1, 6},
    {MK_ADD, 6, 5, 0}, {MK_SUB, 15, 5, 0}, {MK_ADD, 16, 4, 1}, {MK_SUB, 17, 4, 1},
    {MK_ADD, 18, 6, 16}, {MK_SUB, 6, 6, 16}, {MK_ADD, 16, 15, 17}, {MK_SUB, 15, 15, 17},
    {MK_ADD, 17, 7, 8}, {MK_SUB, 19, 7, 8}, {MK_ADD, 20, 9, 10}, {MK_SUB, 21, 9, 10},
    {MK_ADD, 22, 17, 20}, {MK_SUB, 17, 17, 20}, {MK_MUL, 18, 18, 22}, {MK_MUL, 6, 6, 17},
    {MK_MUL_SMALL, 17, 18, 4}, {MK_NEG, 17, 17, 0}, {MK_MUL_SMALL, 6, 6, 5}, {MK_ADD, 18, 19, 21},
    {MK_SUB, 19, 19, 21}, {MK_MUL, 16, 16, 18}, {MK_MUL, 15, 15, 19}, {MK_MUL_SMALL, 16, 16, 6},
    {MK_MUL_SMALL, 15, 15, 7}, {MK_ADD, 18, 17, 6}, {MK_SUB, 6, 17, 6}, {MK_ADD, 17, 16, 15},
    {MK_SUB, 15, 16, 15}, {MK_ADD, 16, 18, 17}, {MK_SUB, 17, 18, 17}, {MK_SQR, 16, 16, 1},
    {MK_SQR, 17, 17, 1}, {MK_ADD, 18, 6, 15}, {MK_SUB, 6, 6, 15}, {MK_SQR, 15, 18, 1},
    {MK_SQR, 6, 6, 1}, {MK_MUL, 18, 13, 14}, {MK_MUL, 19, 11, 12}, {MK_MUL, 20, 18, 12},
    {MK_MUL, 18, 18, 11}, {MK_MUL, 16, 16, 20}, {MK_MUL, 17, 17, 18}, {MK_MUL, 18, 19, 14},
    {MK_MUL, 19, 19, 13}, {MK_MUL, 15, 15, 18}, {MK_MUL, 6, 6, 19}, {MK_LOAD, 18, 20, 0},
    {MK_MUL, 18, 17, 18}, {MK_ADD, 18, 16, 18}, {MK_LOAD, 19, 21, 0}, {MK_MUL, 19, 15, 19},
    {MK_ADD, 18, 18, 19}, {MK_LOAD, 19, 22, 0}, {MK_MUL, 19, 6, 19}, {MK_ADD, 18, 18, 19},
    {MK_LOAD, 19, 23, 0}, {MK_MUL, 19, 16, 19}, {MK_LOAD, 20, 24, 0}, {MK_MUL, 16, 16, 20},
    {MK_LOAD, 20, 25, 0}, {MK_MUL, 20, 17, 20}, {MK_ADD, 19, 19, 20}, {MK_LOAD, 20, 26, 0},
    {MK_MUL, 17, 17, 20}, {MK_ADD, 16, 16, 17}, {MK_LOAD, 17, 27, 0}, {MK_MUL, 17, 15, 17},
    {MK_ADD, 17, 19, 17}, {MK_LOAD, 19, 28, 0}, {MK_MUL, 15, 15, 19}, {MK_ADD, 15, 16, 15},
    {MK_LOAD, 16, 29, 0}, {MK_MUL, 16, 6, 16}, {MK_ADD, 16, 17, 16}, {MK_LOAD, 17, 30, 0},
    {MK_MUL, 6, 6, 17}, {MK_ADD, 6, 15, 6}, {MK_LOAD, 15, 20, 0}, {MK_MUL, 15, 12, 15},
    {MK_ADD, 15, 11, 15}, {MK_LOAD, 17, 21, 0}, {MK_MUL, 17, 13, 17}, {MK_ADD, 15, 15, 17},
    {MK_LOAD, 17, 22, 0}, {MK_MUL, 17, 14, 17}, {MK_ADD, 15, 15, 17}, {MK_LOAD, 17, 23, 0},
    {MK_MUL, 17, 11, 17}, {MK_LOAD, 19, 24, 0}, {MK_MUL, 11, 11, 19}, {MK_LOAD, 19, 25, 0},
    {MK_MUL, 19, 12, 19}, {MK_ADD, 17, 17, 19}, {MK_LOAD, 19, 26, 0}, {MK_MUL, 12, 12, 19},
    {MK_ADD, 11, 11, 12}, {MK_LOAD, 12, 27, 0}, {MK_MUL, 12, 13, 12}, {MK_ADD, 12, 17, 12},
    {MK_LOAD, 17, 28, 0}, {MK_MUL, 13, 13, 17}, {MK_ADD, 11, 11, 13}, {MK_LOAD, 13, 29, 0},
    {MK_MUL, 13, 14, 13}, {MK_ADD, 12, 12, 13}, {MK_LOAD, 13, 30, 0}, {MK_MUL, 13, 14, 13},
    {MK_ADD, 11, 11, 13}, {MK_LOAD, 13, 20, 0}, {MK_MUL, 13, 0, 13}, {MK_ADD, 13, 5, 13},
    {MK_LOAD, 14, 21, 0}, {MK_MUL, 14, 4, 14}, {MK_ADD, 13, 13, 14}, {MK_LOAD, 14, 22, 0},
    {MK_MUL, 14, 1, 14}, {MK_ADD, 13, 13, 14}, {MK_LOAD, 14, 23, 0}, {MK_MUL, 14, 5, 14},
    {MK_LOAD, 17, 24, 0}, {MK_MUL, 5, 5, 17}, {MK_LOAD, 17, 25, 0}, {MK_MUL, 17, 0, 17},
    {MK_ADD, 14, 14, 17}, {MK_LOAD, 17, 26, 0}, {MK_MUL, 0, 0, 17}, {MK_ADD, 0, 5, 0},
    {MK_LOAD, 5, 27, 0}, {MK_MUL, 5, 4, 5}, {MK_ADD, 5, 14, 5}, {MK_LOAD, 14, 28, 0},
    {MK_MUL, 4, 4, 14}, {MK_ADD, 0, 0, 4}, {MK_LOAD, 4, 29, 0}, {MK_MUL, 4, 1, 4},
    {MK_ADD, 4, 5, 4}, {MK_LOAD, 5, 30, 0}, {MK_MUL, 1, 1, 5}, {MK_ADD, 0, 0, 1},
    {MK_LOAD, 1, 20, 0}, {MK_MUL, 1, 8, 1}, {MK_ADD, 1, 7, 1}, {MK_LOAD, 5, 21, 0},
    {MK_MUL, 5, 9, 5}, {MK_ADD, 1, 1, 5}, {MK_LOAD, 5, 22, 0}, {MK_MUL, 5, 10, 5},
    {MK_ADD, 1, 1, 5}, {MK_LOAD, 5, 23, 0}, {MK_MUL, 5, 7, 5}, {MK_LOAD, 14, 25, 0},
    {MK_MUL, 14, 8, 14}, {MK_ADD, 5, 5, 14}, {MK_LOAD, 14, 27, 0}, {MK_MUL, 14, 9, 14},
    {MK_ADD, 5, 5, 14}, {MK_LOAD, 14, 29, 0}, {MK_MUL, 14, 10, 14}, {MK_ADD, 5, 5, 14},
    {MK_LOAD, 14, 24, 0}, {MK_MUL, 14, 7, 14}, {MK_LOAD, 17, 31, 0}, {MK_MUL, 7, 7, 17},
    {MK_LOAD, 17, 26, 0}, {MK_MUL, 17, 8, 17}, {MK_ADD, 14, 14, 17}, {MK_LOAD, 17, 32, 0},
    {MK_MUL, 8, 8, 17}, {MK_ADD, 7, 7, 8}, {MK_LOAD, 8, 28, 0}, {MK_MUL, 8, 9, 8},
    {MK_ADD, 8, 14, 8}, {MK_LOAD, 14, 33, 0}, {MK_MUL, 9, 9, 14}, {MK_ADD, 7, 7, 9},
    {MK_LOAD, 9, 30, 0}, {MK_MUL, 9, 10, 9}, {MK_ADD, 8, 8, 9}, {MK_LOAD, 9, 34, 0},
    {MK_MUL, 9, 10, 9}, {MK_ADD, 7, 7, 9}, {MK_MUL, 9, 4, 1}, {MK_MUL, 10, 13, 5},
    {MK_SUB, 9, 9, 10}, {MK_MUL, 10, 13, 8}, {MK_MUL, 14, 0, 1}, {MK_SUB, 10, 10, 14},
    {MK_MUL, 0, 9, 0}, {MK_MUL, 14, 10, 4}, {MK_ADD, 14, 14, 0}, {MK_MUL, 4, 9, 4},
    {MK_SQR, 17, 10, 1}, {MK_MUL, 19, 10, 13}, {MK_ADD, 4, 4, 19}, {MK_MUL, 20, 17, 13},
    {MK_LOAD, 21, 35, 0}, {MK_MUL, 17, 21, 17}, {MK_MUL, 21, 14, 9}, {MK_ADD, 20, 20, 21},
    {MK_MUL, 7, 7, 20}, {MK_MUL, 21, 9, 10}, {MK_MUL, 22, 13, 1}, {MK_LOAD, 23, 36, 0},
    {MK_MUL, 23, 23, 21}, {MK_SUB, 17, 17, 23}, {MK_MUL, 17, 22, 17}, {MK_ADD, 7, 17, 7},
    {MK_MUL, 7, 22, 7}, {MK_MUL, 17, 14, 1}, {MK_LOAD, 23, 37, 0}, {MK_MUL, 23, 23, 19},
    {MK_MUL, 19, 19, 8}, {MK_LOAD, 24, 38, 0}, {MK_MUL, 24, 24, 14}, {MK_ADD, 23, 23, 24},
    {MK_MUL, 23, 1, 23}, {MK_MUL, 14, 14, 5}, {MK_ADD, 14, 23, 14}, {MK_SUB, 14, 14, 19},
    {MK_MUL, 14, 17, 14}, {MK_ADD, 7, 7, 14}, {MK_MUL, 14, 10, 2}, {MK_MUL, 2, 0, 2},
    {MK_MUL, 0, 0, 1}, {MK_ADD, 0, 0, 21}, {MK_MUL, 17, 9, 3}, {MK_SUB, 14, 14, 17},
    {MK_MUL, 14, 13, 14}, {MK_MUL, 3, 4, 3}, {MK_ADD, 2, 2, 3}, {MK_MUL, 3, 4, 1},
    {MK_SQR, 4, 9, 1}, {MK_SUB, 3, 4, 3}, {MK_MUL, 4, 6, 15}, {MK_MUL, 6, 6, 12},
    {MK_MUL, 12, 18, 12}, {MK_MUL, 17, 18, 11}, {MK_MUL, 11, 16, 11}, {MK_MUL, 16, 16, 15},
    {MK_SUB, 6, 6, 11}, {MK_MUL, 6, 14, 6}, {MK_MUL, 11, 18, 15}, {MK_SUB, 15, 4, 17},
    {MK_ADD, 4, 4, 17}, {MK_MUL, 4, 14, 4}, {MK_MUL, 17, 14, 15}, {MK_MUL, 15, 15, 2},
    {MK_ADD, 6, 6, 15}, {MK_MUL, 6, 22, 6}, {MK_MUL, 9, 9, 6}, {MK_MUL, 6, 10, 6},
    {MK_SUB, 10, 12, 16}, {MK_MUL, 10, 2, 10}, {MK_SUB, 10, 17, 10}, {MK_MUL, 3, 10, 3},
    {MK_ADD, 3, 3, 9}, {MK_MUL, 0, 10, 0}, {MK_ADD, 0, 0, 6}, {MK_ADD, 6, 12, 16},
    {MK_MUL, 6, 2, 6}, {MK_ADD, 4, 6, 4}, {MK_MUL, 4, 14, 4}, {MK_MUL, 6, 14, 22},
    {MK_SQR, 6, 6, 1}, {MK_SQR, 2, 2, 1}, {MK_MUL, 2, 2, 11}, {MK_ADD, 2, 2, 2},
    {MK_ADD, 2, 4, 2}, {MK_MUL, 2, 2, 20}, {MK_MUL, 2, 2, 11}, {MK_NEG, 4, 11, 0},
    {MK_SQR, 9, 22, 1}, {MK_MUL, 2, 2, 9}, {MK_MUL, 2, 2, 13}, {MK_SQR, 9, 13, 1},
    {MK_MUL, 7, 7, 9}, {MK_ADD, 6, 7, 6}, {MK_MUL, 4, 4, 6}, {MK_MUL, 3, 4, 3},
    {MK_MUL, 0, 4, 0}, {MK_ADD, 2, 2, 2}, {MK_NEG, 2, 2, 0}, {MK_MUL, 4, 2, 5},
    {MK_NEG, 4, 4, 0}, {MK_MUL, 5, 2, 8}, {MK_MUL, 1, 2, 1}, {MK_SQR, 2, 1, 1},
    {MK_MUL, 2, 2, 1}, {MK_SQR, 6, 2, 2}, {MK_MUL, 2, 6, 2}, {MK_SQR, 2, 2, 1},
    {MK_MUL, 2, 2, 1}, {MK_SQR, 6, 2, 5}, {MK_MUL, 6, 6, 2}, {MK_SQR, 7, 6, 10},
    {MK_MUL, 6, 7, 6}, {MK_SQR, 7, 6, 20}, {MK_MUL, 6, 7, 6}, {MK_SQR, 7, 6, 40},
    {MK_MUL, 7, 7, 6}, {MK_SQR, 7, 7, 40}, {MK_MUL, 6, 7, 6}, {MK_SQR, 6, 6, 5},
    {MK_MUL, 2, 6, 2}, {MK_SQR, 2, 2, 2}, {MK_MUL, 2, 2, 1}, {MK_MUL, 4, 2, 4},
    {MK_MUL, 5, 2, 5}, {MK_MUL, 3, 2, 3}, {MK_MUL, 0, 2, 0}, {MK_IS_ZERO, 0, 1, 0},
    {MK_SET, 1, 1, 0}, {MK_XOR, 0, 0, 1}, {MK_COPY, 1, 5, 0}, {MK_COPY, 2, 3, 0},
    {MK_COPY, 3, 0, 0}, {MK_COPY, 0, 4, 0}, {MK_END, 0, 1, 0},
};

const mk_step mk_formula_add[] MK_FLASH = {
    {MK_SUB, 3, 3, 7}, {MK_SUB, 2, 2, 6}, {MK_SUB, 8, 0, 4}, {MK_SUB, 9, 5, 1},
    {MK_MUL, 10, 0, 8}, {MK_ADD, 10, 10, 9}, {MK_MUL, 9, 9, 10}, {MK_SQR, 11, 8, 1},
    {MK_MUL, 11, 11, 1}, {MK_ADD, 9, 9, 11}, {MK_MUL, 11, 10, 3}, {MK_ADD, 10, 10, 8},
    {MK_ADD, 3, 3, 2}, {MK_MUL, 2, 8, 2}, {MK_MUL, 3, 10, 3}, {MK_SUB, 3, 3, 11},
    {MK_SUB, 3, 3, 2}, {MK_MUL, 10, 2, 0}, {MK_SUB, 3, 3, 10}, {MK_MUL, 2, 1, 2},
    {MK_SUB, 2, 11, 2}, {MK_MUL, 10, 9, 3}, {MK_SQR, 3, 3, 1}, {MK_SQR, 11, 10, 1},
    {MK_MUL, 11, 11, 10}, {MK_SQR, 12, 11, 2}, {MK_MUL, 11, 12, 11}, {MK_SQR, 11, 11, 1},
    {MK_MUL, 11, 11, 10}, {MK_SQR, 12, 11, 5}, {MK_MUL, 12, 12, 11}, {MK_SQR, 13, 12, 10},
    {MK_MUL, 12, 13, 12}, {MK_SQR, 13, 12, 20}, {MK_MUL, 12, 13, 12}, {MK_SQR, 13, 12, 40},
    {MK_MUL, 13, 13, 12}, {MK_SQR, 13, 13, 40}, {MK_MUL, 12, 13, 12}, {MK_SQR, 12, 12, 5},
    {MK_MUL, 11, 12, 11}, {MK_SQR, 11, 11, 2}, {MK_MUL, 11, 11, 10}, {MK_MUL, 3, 3, 11},
    {MK_MUL, 11, 9, 11}, {MK_MUL, 9, 9, 11}, {MK_MUL, 2, 2, 11}, {MK_SUB, 8, 2, 8},
    {MK_IS_ZERO, 0, 10, 0}, {MK_SET, 1, 1, 0}, {MK_XOR, 0, 0, 1}, {MK_SQR, 10, 9, 1},
    {MK_MUL, 9, 6, 9}, {MK_ADD, 9, 9, 9}, {MK_ADD, 11, 4, 2}, {MK_MUL, 12, 4, 2},
    {MK_ADD, 12, 12, 5}, {MK_MUL, 5, 5, 2}, {MK_ADD, 4, 0, 4}, {MK_SUB, 0, 2, 0},
    {MK_MUL, 0, 0, 8}, {MK_SUB, 0, 0, 1}, {MK_ADD, 0, 0, 12}, {MK_ADD, 0, 0, 9},
    {MK_LOAD, 1, 38, 0}, {MK_SUB, 1, 4, 1}, {MK_MUL, 1, 1, 10}, {MK_ADD, 1, 0, 1},
    {MK_ADD, 0, 2, 8}, {MK_SUB, 0, 0, 10}, {MK_SUB, 2, 11, 0}, {MK_MUL, 4, 0, 2},
    {MK_ADD, 4, 4, 1}, {MK_SUB, 4, 4, 12}, {MK_MUL, 4, 4, 3}, {MK_SUB, 4, 4, 6},
    {MK_MUL, 2, 1, 2}, {MK_SUB, 2, 2, 5}, {MK_MUL, 2, 2, 3}, {MK_SUB, 3, 2, 7},
    {MK_COPY, 2, 4, 0}, {MK_END, 0, 1, 0},
};

const mk_step mk_formula_compress[] MK_FLASH = {
    {MK_MUL, 4, 0, 3}, {MK_SQR, 3, 3, 1}, {MK_MUL, 5, 1, 2}, {MK_SUB, 4, 4, 5},
    {MK_MUL, 4, 4, 2}, {MK_SUB, 3, 4, 3}, {MK_ADD, 3, 3, 3}, {MK_ADD, 3, 3, 3},
    {MK_LSB, 0, 3, 0}, {MK_LSB, 1, 2, 0}, {MK_END, 0, 2, 0},
};

const mk_step mk_formula_decompress[] MK_FLASH = {
    {MK_SQR, 2, 0, 1}, {MK_SUB, 2, 1, 2}, {MK_ADD, 3, 1, 2}, {MK_LOAD, 4, 38, 0},
    {MK_MUL, 4, 3, 4}, {MK_LOAD, 5, 37, 0}, {MK_MUL, 5, 0, 5}, {MK_LOAD, 6, 35, 0},
    {MK_ADD, 6, 6, 6}, {MK_SUB, 5, 5, 6}, {MK_ADD, 4, 4, 5}, {MK_MUL, 4, 1, 4},
    {MK_ADD, 5, 3, 1}, {MK_NEG, 5, 5, 0}, {MK_LOAD, 6, 37, 0}, {MK_SUB, 3, 3, 6},
    {MK_MUL, 3, 3, 0}, {MK_MUL, 6, 5, 1}, {MK_LOAD, 7, 36, 0}, {MK_ADD, 6, 6, 7},
    {MK_MUL, 6, 6, 0}, {MK_ADD, 4, 4, 6}, {MK_ADD, 4, 4, 4}, {MK_SUB, 5, 5, 1},
    {MK_ADD, 5, 5, 5}, {MK_LOAD, 6, 38, 0}, {MK_SUB, 6, 0, 6}, {MK_MUL, 6, 0, 6},
    {MK_LOAD, 7, 37, 0}, {MK_ADD, 6, 7, 6}, {MK_SUB, 6, 1, 6}, {MK_MUL, 6, 6, 1},
    {MK_LOAD, 7, 36, 0}, {MK_ADD, 6, 6, 7}, {MK_SQR, 6, 6, 1}, {MK_MUL, 6, 6, 5},
    {MK_ADD, 6, 6, 6}, {MK_SQR, 7, 4, 1}, {MK_SUB, 6, 7, 6}, {MK_SQR, 7, 5, 1},
    {MK_MUL, 7, 6, 7}, {MK_MUL, 6, 6, 5}, {MK_SQR, 8, 7, 1}, {MK_MUL, 9, 8, 7},
    {MK_SQR, 10, 9, 2}, {MK_MUL, 9, 10, 9}, {MK_SQR, 9, 9, 1}, {MK_MUL, 7, 9, 7},
    {MK_SQR, 9, 7, 5}, {MK_MUL, 9, 9, 7}, {MK_SQR, 10, 9, 10}, {MK_MUL, 9, 10, 9},
    {MK_SQR, 10, 9, 20}, {MK_MUL, 9, 10, 9}, {MK_SQR, 10, 9, 40}, {MK_MUL, 10, 10, 9},
    {MK_SQR, 10, 10, 40}, {MK_MUL, 9, 10, 9}, {MK_SQR, 10, 9, 1}, {MK_MUL, 9, 10, 9},
    {MK_SQR, 9, 9, 1}, {MK_MUL, 8, 9, 8}, {MK_SQR, 8, 8, 3}, {MK_MUL, 7, 8, 7},
    {MK_SQR, 7, 7, 1}, {MK_MUL, 6, 6, 7}, {MK_MUL, 7, 6, 7}, {MK_MUL, 5, 7, 5},
    {MK_LOAD, 8, 39, 0}, {MK_SUB, 5, 5, 8}, {MK_IS_ZERO, 2, 5, 0}, {MK_LSB, 3, 6, 0},
    {MK_XOR, 0, 3, 0}, {MK_NEG, 5, 6, 0}, {MK_COPY_IF, 6, 5, 0}, {MK_SUB, 4, 6, 4},
    {MK_MUL, 4, 4, 7}, {MK_LOAD, 5, 38, 0}, {MK_MUL, 5, 5, 2}, {MK_SUB, 3, 3, 5},
    {MK_LOAD, 5, 35, 0}, {MK_ADD, 3, 3, 5}, {MK_ADD, 3, 3, 4}, {MK_ADD, 3, 3, 3},
    {MK_LOAD, 5, 37, 0}, {MK_SUB, 2, 2, 5}, {MK_MUL, 4, 0, 4}, {MK_ADD, 5, 3, 3},
    {MK_SQR, 6, 5, 1}, {MK_MUL, 7, 6, 5}, {MK_SQR, 8, 7, 2}, {MK_MUL, 7, 8, 7},
    {MK_SQR, 7, 7, 1}, {MK_MUL, 5, 7, 5}, {MK_SQR, 7, 5, 5}, {MK_MUL, 7, 7, 5},
    {MK_SQR, 8, 7, 10}, {MK_MUL, 7, 8, 7}, {MK_SQR, 8, 7, 20}, {MK_MUL, 7, 8, 7},
    {MK_SQR, 8, 7, 40}, {MK_MUL, 8, 8, 7}, {MK_SQR, 8, 8, 40}, {MK_MUL, 7, 8, 7},
    {MK_SQR, 8, 7, 1}, {MK_MUL, 7, 8, 7}, {MK_SQR, 7, 7, 1}, {MK_MUL, 6, 7, 6},
    {MK_SQR, 6, 6, 3}, {MK_MUL, 5, 6, 5}, {MK_SQR, 5, 5, 1}, {MK_MUL, 3, 3, 5},
    {MK_MUL, 6, 3, 5}, {MK_ADD, 6, 6, 6}, {MK_LOAD, 7, 39, 0}, {MK_SUB, 6, 6, 7},
    {MK_IS_ZERO, 0, 6, 0}, {MK_AND, 0, 2, 0}, {MK_LSB, 2, 3, 0}, {MK_XOR, 1, 2, 1},
    {MK_NEG, 6, 3, 0}, {MK_COPY_IF, 3, 6, 1}, {MK_NEG, 6, 5, 0}, {MK_COPY_IF, 5, 6, 1},
    {MK_LOAD, 6, 38, 0}, {MK_MUL, 6, 0, 6}, {MK_ADD, 2, 6, 2}, {MK_MUL, 2, 2, 1},
    {MK_ADD, 2, 4, 2}, {MK_LOAD, 4, 36, 0}, {MK_ADD, 2, 2, 4}, {MK_MUL, 2, 2, 5},
    {MK_COPY, 4, 2, 0}, {MK_COPY, 2, 3, 0}, {MK_COPY, 3, 4, 0}, {MK_END, 0, 1, 0},
};

const uint8_t mk_order[32] MK_FLASH = {
    0x43, 0xfa, 0xf3, 0x7b, 0xb4, 0xf4, 0x8c, 0xb8, 0x00, 0xab, 0x5e, 0x06, 0x36, 0x80, 0x3d, 0x2d,
    0x6b, 0xad, 0x38, 0xdf, 0x67, 0x29, 0xcb, 0xfc, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x03,
};

#ifdef MK_FAST

const mk_step mk_formula_comb_start[] MK_FLASH = {
    {MK_SQR, 6, 4, 1}, {MK_MUL, 4, 6, 4}, {MK_MUL, 4, 4, 5}, {MK_MUL, 0, 0, 6},
    {MK_MUL, 2, 2, 4}, {MK_SQR, 8, 5, 1}, {MK_SQR, 5, 6, 1}, {MK_MUL, 1, 1, 5},
    {MK_MUL, 7, 4, 6}, {MK_MUL, 3, 3, 7}, {MK_COPY, 9, 4, 0}, {MK_COPY, 4, 6, 0},
    {MK_COPY, 6, 9, 0}, {MK_END, 0, 0, 0},
};

void mk_comb_add(mk_fe *slot)
{
    mk_fe_mul(slot + 5, slot + 10, slot + 5);
    mk_fe_mul(slot + 7, slot + 12, slot + 7);
    mk_fe_sub(slot + 5, slot + 5, slot + 1);
    mk_fe_sub(slot + 3, slot + 7, slot + 3);
    mk_fe_mul(slot + 7, slot + 9, slot + 4);
    mk_fe_sub(slot + 7, slot + 7, slot + 0);
    mk_fe_mul(slot + 0, slot + 0, slot + 7);
    mk_fe_sub(slot + 0, slot + 0, slot + 5);
    mk_fe_mul(slot + 1, slot + 1, slot + 7);
    mk_fe_mul(slot + 13, slot + 11, slot + 6);
    mk_fe_add(slot + 14, slot + 13, slot + 2);
    mk_fe_sub(slot + 2, slot + 13, slot + 2);
    mk_fe_mul(slot + 13, slot + 3, slot + 0);
    mk_fe_mul(slot + 0, slot + 5, slot + 0);
    mk_fe_mul(slot + 3, slot + 7, slot + 3);
    mk_fe_mul(slot + 5, slot + 5, slot + 2);
    mk_fe_mul(slot + 2, slot + 1, slot + 2);
    mk_fe_sub(slot + 2, slot + 13, slot + 2);
    mk_fe_mul(slot + 1, slot + 1, slot + 7);
    mk_fe_sub(slot + 0, slot + 0, slot + 1);
    mk_fe_sub(slot + 1, slot + 3, slot + 5);
    mk_fe_mul(slot + 2, slot + 2, slot + 1);
    mk_fe_sqr(slot + 3, slot + 1);
    mk_fe_mul(slot + 1, slot + 0, slot + 1);
    mk_fe_mul(slot + 1, slot + 1, slot + 3);
    mk_fe_mul(slot + 4, slot + 4, slot + 3);
    mk_fe_mul(slot + 6, slot + 6, slot + 1);
    mk_fe_sqr(slot + 0, slot + 0);
    mk_fe_mul(slot + 8, slot + 8, slot + 0);
    mk_fe_mul(slot + 0, slot + 9, slot + 4);
    mk_fe_mul(slot + 5, slot + 11, slot + 6);
    mk_fe_mul(slot + 3, slot + 7, slot + 3);
    mk_fe_mul(slot + 1, slot + 14, slot + 1);
    mk_fe_sqr(slot + 7, slot + 4);
    mk_fe_mul(slot + 9, slot + 10, slot + 7);
    mk_fe_mul(slot + 10, slot + 6, slot + 4);
    mk_fe_mul(slot + 11, slot + 12, slot + 10);
    mk_fe_add(slot + 12, slot + 2, slot + 3);
    mk_fe_add(slot + 13, slot + 2, slot + 12);
    mk_fe_sub(slot + 13, slot + 13, slot + 8);
    mk_fe_mul(slot + 12, slot + 2, slot + 12);
    mk_fe_add(slot + 14, slot + 0, slot + 0);
    mk_fe_sub(slot + 3, slot + 14, slot + 3);
    mk_fe_mul(slot + 3, slot + 8, slot + 3);
    mk_fe_add(slot + 3, slot + 12, slot + 3);
    mk_fe_sub(slot + 1, slot + 3, slot + 1);
    mk_fe_sub(slot + 0, slot + 0, slot + 13);
    mk_fe_sub(slot + 3, slot + 9, slot + 1);
    mk_fe_sub(slot + 9, slot + 2, slot + 13);
    mk_fe_mul(slot + 9, slot + 0, slot + 9);
    mk_fe_add(slot + 9, slot + 3, slot + 9);
    mk_fe_sub(slot + 5, slot + 9, slot + 5);
    mk_fe_mul(slot + 2, slot + 3, slot + 2);
    mk_fe_mul(slot + 0, slot + 0, slot + 1);
    mk_fe_sub(slot + 0, slot + 2, slot + 0);
    mk_fe_sub(slot + 3, slot + 0, slot + 11);
    slot[0] = slot[13];
    slot[2] = slot[5];
    slot[5] = slot[7];
    slot[7] = slot[10];
}

const mk_step mk_formula_comb_double[] MK_FLASH = {
    {MK_SQR, 7, 0, 1}, {MK_ADD, 9, 1, 1}, {MK_LOAD, 10, 40, 0}, {MK_MUL, 10, 10, 5},
    {MK_ADD, 10, 10, 7}, {MK_SUB, 10, 10, 9}, {MK_ADD, 7, 7, 7}, {MK_ADD, 7, 10, 7},
    {MK_MUL, 7, 8, 7}, {MK_NEG, 7, 7, 0}, {MK_SUB, 9, 10, 9}, {MK_MUL, 9, 0, 9},
    {MK_MUL, 5, 4, 5}, {MK_LOAD, 10, 41, 0}, {MK_MUL, 5, 10, 5}, {MK_SUB, 5, 9, 5},
    {MK_MUL, 5, 8, 5}, {MK_SQR, 9, 2, 1}, {MK_ADD, 5, 9, 5}, {MK_ADD, 9, 2, 2},
    {MK_ADD, 10, 3, 3}, {MK_MUL, 11, 0, 9}, {MK_SUB, 11, 11, 10}, {MK_MUL, 12, 1, 9},
    {MK_MUL, 13, 5, 11}, {MK_MUL, 11, 10, 11}, {MK_MUL, 5, 9, 5}, {MK_MUL, 9, 12, 9},
    {MK_MUL, 12, 12, 7}, {MK_SUB, 12, 13, 12}, {MK_SUB, 9, 11, 9}, {MK_MUL, 7, 10, 7},
    {MK_SUB, 5, 5, 7}, {MK_MUL, 7, 12, 5}, {MK_SQR, 10, 5, 1}, {MK_MUL, 5, 9, 5},
    {MK_MUL, 5, 5, 10}, {MK_MUL, 0, 0, 10}, {MK_MUL, 2, 2, 5}, {MK_SQR, 9, 9, 1},
    {MK_MUL, 8, 8, 9}, {MK_MUL, 4, 4, 10}, {MK_MUL, 6, 6, 5}, {MK_MUL, 5, 5, 10},
    {MK_SQR, 9, 10, 1}, {MK_MUL, 1, 1, 9}, {MK_MUL, 3, 3, 5}, {MK_ADD, 5, 2, 2},
    {MK_LOAD, 9, 42, 0}, {MK_ADD, 9, 7, 9}, {MK_ADD, 10, 7, 9}, {MK_SUB, 10, 10, 8},
    {MK_MUL, 9, 7, 9}, {MK_ADD, 11, 0, 0}, {MK_LOAD, 12, 42, 0}, {MK_SUB, 11, 11, 12},
    {MK_MUL, 11, 8, 11}, {MK_ADD, 9, 9, 11}, {MK_SUB, 5, 9, 5}, {MK_SUB, 0, 0, 10},
    {MK_SUB, 1, 1, 5}, {MK_SUB, 9, 7, 10}, {MK_MUL, 9, 0, 9}, {MK_ADD, 9, 1, 9},
    {MK_SUB, 2, 9, 2}, {MK_MUL, 1, 1, 7}, {MK_MUL, 0, 0, 5}, {MK_SUB, 0, 1, 0},
    {MK_SUB, 3, 0, 3}, {MK_SQR, 0, 4, 1}, {MK_MUL, 7, 6, 4}, {MK_COPY, 1, 5, 0},
    {MK_COPY, 5, 0, 0}, {MK_COPY, 0, 10, 0}, {MK_END, 0, 0, 0},
};

const mk_step mk_formula_comb_finish[] MK_FLASH = {
    {MK_IS_ZERO, 0, 7, 0}, {MK_SET, 1, 1, 0}, {MK_XOR, 0, 0, 1}, {MK_SQR, 5, 7, 1},
    {MK_MUL, 5, 5, 7}, {MK_SQR, 8, 5, 2}, {MK_MUL, 5, 8, 5}, {MK_SQR, 5, 5, 1},
    {MK_MUL, 5, 5, 7}, {MK_SQR, 8, 5, 5}, {MK_MUL, 8, 8, 5}, {MK_SQR, 9, 8, 10},
    {MK_MUL, 8, 9, 8}, {MK_SQR, 9, 8, 20}, {MK_MUL, 8, 9, 8}, {MK_SQR, 9, 8, 40},
    {MK_MUL, 9, 9, 8}, {MK_SQR, 9, 9, 40}, {MK_MUL, 8, 9, 8}, {MK_SQR, 8, 8, 5},
    {MK_MUL, 5, 8, 5}, {MK_SQR, 5, 5, 2}, {MK_MUL, 5, 5, 7}, {MK_MUL, 6, 6, 5},
    {MK_MUL, 0, 0, 6}, {MK_SQR, 6, 6, 1}, {MK_MUL, 1, 1, 6}, {MK_MUL, 4, 4, 5},
    {MK_MUL, 2, 2, 4}, {MK_MUL, 3, 3, 5}, {MK_LOAD, 4, 43, 0}, {MK_NEG, 4, 4, 0},
    {MK_SUB, 0, 0, 4}, {MK_SUB, 5, 0, 4}, {MK_MUL, 0, 0, 4}, {MK_SUB, 1, 1, 0},
    {MK_MUL, 0, 2, 4}, {MK_SUB, 3, 3, 0}, {MK_COPY, 0, 5, 0}, {MK_END, 0, 1, 0},
};

const mk_step mk_formula_comb_finish_sum[] MK_FLASH = {
    {MK_LOAD, 13, 43, 0}, {MK_SUB, 0, 0, 13}, {MK_LOAD, 13, 43, 0}, {MK_SUB, 13, 0, 13},
    {MK_LOAD, 14, 43, 0}, {MK_MUL, 0, 0, 14}, {MK_SUB, 0, 1, 0}, {MK_MUL, 1, 0, 9},
    {MK_SUB, 1, 1, 5}, {MK_LOAD, 9, 43, 0}, {MK_MUL, 9, 2, 9}, {MK_SUB, 3, 3, 9},
    {MK_MUL, 9, 3, 11}, {MK_SUB, 7, 9, 7}, {MK_MUL, 9, 13, 8}, {MK_SUB, 9, 9, 4},
    {MK_MUL, 4, 4, 9}, {MK_SUB, 4, 4, 1}, {MK_MUL, 5, 5, 9}, {MK_MUL, 11, 2, 10},
    {MK_ADD, 14, 11, 6}, {MK_SUB, 6, 11, 6}, {MK_MUL, 11, 7, 4}, {MK_MUL, 4, 1, 4},
    {MK_MUL, 7, 9, 7}, {MK_MUL, 1, 1, 6}, {MK_MUL, 6, 5, 6}, {MK_SUB, 6, 11, 6},
    {MK_MUL, 5, 5, 9}, {MK_SUB, 4, 4, 5}, {MK_SUB, 1, 7, 1}, {MK_MUL, 5, 6, 1},
    {MK_SQR, 6, 1, 1}, {MK_MUL, 1, 4, 1}, {MK_MUL, 1, 1, 6}, {MK_MUL, 7, 8, 6},
    {MK_MUL, 8, 10, 1}, {MK_SQR, 4, 4, 1}, {MK_MUL, 4, 12, 4}, {MK_MUL, 10, 13, 7},
    {MK_MUL, 2, 2, 8}, {MK_MUL, 6, 9, 6}, {MK_MUL, 1, 14, 1}, {MK_SQR, 9, 7, 1},
    {MK_MUL, 0, 0, 9}, {MK_MUL, 9, 8, 7}, {MK_MUL, 3, 3, 9}, {MK_ADD, 11, 5, 6},
    {MK_ADD, 12, 5, 11}, {MK_SUB, 12, 12, 4}, {MK_MUL, 11, 5, 11}, {MK_ADD, 13, 10, 10},
    {MK_SUB, 6, 13, 6}, {MK_MUL, 4, 4, 6}, {MK_ADD, 4, 11, 4}, {MK_SUB, 1, 4, 1},
    {MK_SUB, 4, 10, 12}, {MK_SUB, 0, 0, 1}, {MK_SUB, 6, 5, 12}, {MK_MUL, 6, 4, 6},
    {MK_ADD, 6, 0, 6}, {MK_SUB, 2, 6, 2}, {MK_MUL, 0, 0, 5}, {MK_MUL, 4, 4, 1},
    {MK_SUB, 0, 0, 4}, {MK_SUB, 0, 0, 3}, {MK_IS_ZERO, 0, 9, 0}, {MK_SET, 1, 1, 0},
    {MK_XOR, 0, 0, 1}, {MK_SQR, 3, 9, 1}, {MK_MUL, 3, 3, 9}, {MK_SQR, 4, 3, 2},
    {MK_MUL, 3, 4, 3}, {MK_SQR, 3, 3, 1}, {MK_MUL, 3, 3, 9}, {MK_SQR, 4, 3, 5},
    {MK_MUL, 4, 4, 3}, {MK_SQR, 5, 4, 10}, {MK_MUL, 4, 5, 4}, {MK_SQR, 5, 4, 20},
    {MK_MUL, 4, 5, 4}, {MK_SQR, 5, 4, 40}, {MK_MUL, 5, 5, 4}, {MK_SQR, 5, 5, 40},
    {MK_MUL, 4, 5, 4}, {MK_SQR, 4, 4, 5}, {MK_MUL, 3, 4, 3}, {MK_SQR, 3, 3, 2},
    {MK_MUL, 3, 3, 9}, {MK_MUL, 4, 8, 3}, {MK_MUL, 5, 12, 4}, {MK_SQR, 4, 4, 1},
    {MK_MUL, 1, 1, 4}, {MK_MUL, 4, 7, 3}, {MK_MUL, 2, 2, 4}, {MK_MUL, 0, 0, 3},
    {MK_LOAD, 3, 43, 0}, {MK_NEG, 3, 3, 0}, {MK_SUB, 4, 5, 3}, {MK_SUB, 5, 4, 3},
    {MK_MUL, 4, 4, 3}, {MK_SUB, 1, 1, 4}, {MK_MUL, 3, 2, 3}, {MK_SUB, 3, 0, 3},
    {MK_COPY, 0, 5, 0}, {MK_END, 0, 1, 0},
};

#endif

#ifdef MK_COUNTERMEASURES

const mk_step mk_formula_side[] MK_FLASH = {
    {MK_LOAD, 4, 20, 0}, {MK_MUL, 4, 1, 4}, {MK_ADD, 4, 0, 4}, {MK_LOAD, 5, 21, 0},
    {MK_MUL, 5, 2, 5}, {MK_ADD, 4, 4, 5}, {MK_LOAD, 5, 22, 0}, {MK_MUL, 5, 3, 5},
    {MK_ADD, 4, 4, 5}, {MK_LOAD, 5, 23, 0}, {MK_MUL, 5, 0, 5}, {MK_LOAD, 6, 25, 0},
    {MK_MUL, 6, 1, 6}, {MK_ADD, 5, 5, 6}, {MK_LOAD, 6, 27, 0}, {MK_MUL, 6, 2, 6},
    {MK_ADD, 5, 5, 6}, {MK_LOAD, 6, 29, 0}, {MK_MUL, 6, 3, 6}, {MK_ADD, 5, 5, 6},
    {MK_LOAD, 6, 24, 0}, {MK_MUL, 6, 0, 6}, {MK_LOAD, 7, 26, 0}, {MK_MUL, 7, 1, 7},
    {MK_ADD, 6, 6, 7}, {MK_LOAD, 7, 28, 0}, {MK_MUL, 7, 2, 7}, {MK_ADD, 6, 6, 7},
    {MK_LOAD, 7, 30, 0}, {MK_MUL, 7, 3, 7}, {MK_ADD, 6, 6, 7}, {MK_LOAD, 7, 31, 0},
    {MK_MUL, 7, 0, 7}, {MK_LOAD, 8, 32, 0}, {MK_MUL, 8, 1, 8}, {MK_ADD, 7, 7, 8},
    {MK_LOAD, 8, 33, 0}, {MK_MUL, 8, 2, 8}, {MK_ADD, 7, 7, 8}, {MK_LOAD, 8, 34, 0},
    {MK_MUL, 8, 3, 8}, {MK_ADD, 7, 7, 8}, {MK_LOAD, 8, 35, 0}, {MK_MUL, 8, 8, 4},
    {MK_ADD, 7, 7, 8}, {MK_LOAD, 8, 37, 0}, {MK_MUL, 8, 8, 5}, {MK_ADD, 7, 7, 8},
    {MK_MUL, 7, 4, 7}, {MK_LOAD, 8, 38, 0}, {MK_MUL, 8, 8, 5}, {MK_SUB, 6, 8, 6},
    {MK_MUL, 6, 5, 6}, {MK_ADD, 6, 7, 6}, {MK_MUL, 6, 4, 6}, {MK_SQR, 7, 5, 1},
    {MK_MUL, 5, 7, 5}, {MK_ADD, 5, 6, 5}, {MK_MUL, 4, 4, 5}, {MK_SQR, 5, 4, 1},
    {MK_MUL, 6, 5, 4}, {MK_SQR, 7, 6, 2}, {MK_MUL, 6, 7, 6}, {MK_SQR, 6, 6, 1},
    {MK_MUL, 6, 6, 4}, {MK_SQR, 7, 6, 5}, {MK_MUL, 7, 7, 6}, {MK_SQR, 8, 7, 10},
    {MK_MUL, 7, 8, 7}, {MK_SQR, 8, 7, 20}, {MK_MUL, 7, 8, 7}, {MK_SQR, 8, 7, 40},
    {MK_MUL, 8, 8, 7}, {MK_SQR, 8, 8, 40}, {MK_MUL, 7, 8, 7}, {MK_SQR, 8, 7, 1},
    {MK_MUL, 7, 8, 7}, {MK_SQR, 7, 7, 1}, {MK_MUL, 5, 7, 5}, {MK_SQR, 5, 5, 3},
    {MK_MUL, 5, 5, 6}, {MK_SQR, 5, 5, 2}, {MK_MUL, 4, 4, 5}, {MK_ADD, 5, 0, 1},
    {MK_SUB, 0, 0, 1}, {MK_ADD, 1, 2, 3}, {MK_SUB, 2, 2, 3}, {MK_ADD, 3, 5, 1},
    {MK_SUB, 1, 5, 1}, {MK_SQR, 3, 3, 1}, {MK_SQR, 1, 1, 1}, {MK_MUL_SMALL, 3, 3, 4},
    {MK_NEG, 3, 3, 0}, {MK_MUL_SMALL, 1, 1, 5}, {MK_ADD, 5, 0, 2}, {MK_SUB, 0, 0, 2},
    {MK_SQR, 2, 5, 1}, {MK_SQR, 0, 0, 1}, {MK_MUL_SMALL, 2, 2, 6}, {MK_MUL_SMALL, 0, 0, 7},
    {MK_ADD, 5, 3, 1}, {MK_SUB, 1, 3, 1}, {MK_ADD, 3, 2, 0}, {MK_SUB, 0, 2, 0},
    {MK_ADD, 2, 5, 3}, {MK_SUB, 3, 5, 3}, {MK_SQR, 2, 2, 1}, {MK_SQR, 3, 3, 1},
    {MK_MUL_SMALL, 2, 2, 8}, {MK_MUL_SMALL, 3, 3, 9}, {MK_NEG, 3, 3, 0}, {MK_ADD, 5, 1, 0},
    {MK_SUB, 0, 1, 0}, {MK_SQR, 1, 5, 1}, {MK_SQR, 0, 0, 1}, {MK_MUL_SMALL, 1, 1, 10},
    {MK_NEG, 1, 1, 0}, {MK_MUL_SMALL, 0, 0, 11}, {MK_NEG, 0, 0, 0}, {MK_LOAD, 5, 39, 0},
    {MK_SUB, 5, 4, 5}, {MK_IS_ZERO, 0, 5, 0}, {MK_LOAD, 5, 39, 0}, {MK_ADD, 4, 4, 5},
    {MK_IS_ZERO, 1, 4, 0}, {MK_COPY, 4, 0, 0}, {MK_COPY, 0, 2, 0}, {MK_COPY, 2, 1, 0},
    {MK_COPY, 1, 3, 0}, {MK_COPY, 3, 4, 0}, {MK_END, 0, 2, 0},
};

const uint8_t mk_twist_order[32] MK_FLASH = {
    0x43, 0xfa, 0xf3, 0x7b, 0xb4, 0xf4, 0x8c, 0xb8, 0x00, 0xab, 0x5e, 0x06, 0x36, 0x80, 0x3d, 0xad,
    0x94, 0x52, 0xc7, 0x20, 0x98, 0xd6, 0x34, 0x03, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x04,
};

#endif
