/* What the witness, a library inside each watched process, appends to the file that OCS_WATCH_LOG names.
 *
 * A line is a process's number, a kind and up to three texts, between tabs. Tabs, line ends and backslashes in a text
 * are escaped as in C.
 *
 *   start     its program. The process has begun, or has become another program
 *   want      a library's name, and the file that asks for it. It asked in vain where a third text says so, or
 *             where neither "found" nor "load" follows
 *   found
 *   load      a file
 *   loader    a file that is one; "calls" follows where they can be seen
 *   runtime   a file that is one
 *   variable  a name and its value
 *   platform  a name
 *   request   a type of device, a platform, and "" or the name of the first device that it got
 *   failed    a function, its code, and the build log or else the type and the platform, as for a request
 *   passed    a function that had failed
 *   kernel    the device on which one was started, and "gpu" if it is one
 *   crash     the signal or exception, and the call that was under way
 *   frame     a file on the stack of that crash
 *   blind     a program that could not be looked into
 */
#pragma once

#define OCS_WATCH_LOG "OPENCL_SETUP_WATCH"
#define OCS_WATCH_TEXT_SIZE 4096
/* The witness stops writing there. */
#define OCS_WATCH_LOG_LIMIT (64 << 20)
