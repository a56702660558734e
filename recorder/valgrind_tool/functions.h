/* SPDX-License-Identifier: GPL-2.0-or-later
 * Watches the calls of the functions that the user named, and of libpmemobj's transactions.
 *
 * Recursive calls are part of the outermost one. A transaction of libpmemobj runs from a thread's
 * outermost pmemobj_tx_begin to the return of its pmemobj_tx_end. */
#ifndef SECNVM_TOOL_FUNCTIONS_H
#define SECNVM_TOOL_FUNCTIONS_H

#include "events.h"
#include "pub_tool_basics.h"

/* One thread's. A call is known by the stack pointer at its entry, and 0 is none. It has ended once
 * the stack pointer is higher, whether by a return, a longjmp or an exception. */
struct Calls {
  Addr function;
  Addr ending_transaction; /* The user's function, or pmemobj_tx_end. */
  ULong open_transactions;
  Bool transaction_is_recorded;
};

/* Instrumented code calls functions_leave when a jump leaves the stack pointer above this. */
extern ULong functions_innermost_call;

/* By Role. A name is NULL if none was given. */
void functions_watch(const HChar* const* given);
void functions_switch_to(struct Calls* thread);
void functions_end_thread(void);

/* A bit for each role of the function that starts here, if any does. */
UWord functions_roles_at(Addr address);
void functions_enter(UWord roles, Addr stack_pointer);
void functions_leave(Addr stack_pointer);

#endif
