/* Puts a build together: the target's header, then each unit, unless the target names its own.
 * contract.h gives the contract of each. */
#ifndef MAYOLAB_UNITS_H
#define MAYOLAB_UNITS_H

#include "common.h"

#include MAYOLAB_TARGET
#ifdef MAYOLAB_LIBRARY /* An export that takes SHAKE and AES from the library around it. */
#include MAYOLAB_LIBRARY
#endif

#ifndef UNIT_SHAKE
#define UNIT_SHAKE "shake.h"
#endif
#ifndef UNIT_KECCAK
#define UNIT_KECCAK "keccak.h"
#endif
#ifndef UNIT_AES
#define UNIT_AES "aes_table.h"
#endif
#ifndef UNIT_TRANSPOSE
#define UNIT_TRANSPOSE "transpose.h"
#endif
#ifndef UNIT_MULTIPLY
#if BITSLICED_ARITHMETIC
#define UNIT_MULTIPLY "multiply_bitsliced.h"
#else
#define UNIT_MULTIPLY "multiply.h"
#endif
#endif
#ifndef UNIT_PRODUCTS
#define UNIT_PRODUCTS "products.h"
#endif
#ifndef UNIT_SYSTEM
#define UNIT_SYSTEM "system.h"
#endif

#include UNIT_SHAKE
#include UNIT_AES
#include UNIT_TRANSPOSE
#include "lanes.h"
#include "source.h"
#include UNIT_PRODUCTS
#include UNIT_SYSTEM

#include "contract.h"

#endif
