#include "os/linux/relay.h"

#include <errno.h>
#include <signal.h>

static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE};
static struct sigaction before[G_N_ELEMENTS(signals)];
static volatile sig_atomic_t target;
static volatile sig_atomic_t early;
static volatile sig_atomic_t interrupted;
static volatile sig_atomic_t passed_on;

/* A terminal's keys reach the command by themselves, and so does what it sends to its own group. */
static void on_signal(int number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
    const int saved = errno;
    const gboolean asks_to_end = number != SIGUSR1 && number != SIGUSR2;
    const gboolean has_reached_it = info->si_code == SI_KERNEL ? number != SIGHUP : target && info->si_pid == target;
    interrupted |= asks_to_end;
    passed_on |= asks_to_end && !has_reached_it;
    if (!target)
        early = number;
    else if (!has_reached_it)
        kill(target, number);
    errno = saved;
}

void ocs_relay_start(void)
{
    target = early = interrupted = passed_on = 0;
    const struct sigaction relay = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
        sigaction(signals[i], NULL, &before[i]);
        if (signals[i] == SIGPIPE)
            signal(SIGPIPE, SIG_IGN);
        else if (before[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &relay, NULL);
    }
}

void ocs_relay_prepare_child(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
        signal(signals[i], before[i].sa_handler == SIG_IGN ? SIG_IGN : SIG_DFL);
}

void ocs_relay_to(GPid command)
{
    target = command;
    if (early)
        kill(command, early);
}

gboolean ocs_relay_take_interruption(void)
{
    const gboolean was = interrupted;
    interrupted = 0;
    return was;
}

/* A scheduler may send its signal twice, and the report is still to be written. Ctrl+C ends that work as usual. */
gboolean ocs_relay_finish(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
        if (passed_on && signals[i] != SIGINT)
            signal(signals[i], SIG_IGN);
        else
            sigaction(signals[i], &before[i], NULL);
    }
    return passed_on;
}
