/* How the sidecar asks a thread for its stack: by the wake signal, with one of these values. */
#pragma once

enum { STACK_OF_RUNNING = 0x73746b00, STACK_OF_WAITING, STACK_OF_STOPPED };

#define STACKS_SUFFIX ".stacks" /* after the state file's name. See library/stacks.c */
#define STACKS_VARIABLE "MUD_HARNESS_STACKS" /* stands in for that name on the real clock */
#define STACK_END "\nend\n"     /* closes a stack that was asked for */
