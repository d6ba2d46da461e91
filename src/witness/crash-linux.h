#pragma once

/* For the signals that the program has left alone. It still dies of them. */
void witness_catch_crashes(void);
