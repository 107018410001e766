/* The work has a thread of its own, which a fatal error stops in its tracks. A jump out of it would
 * leave LLVM's lists of handles pointing into a stack that is gone. */
#include "pocl_fatal_errors.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <mutex>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

namespace
{
struct Attempt {
    const std::function<void()> &work;
    std::string &reason;
    bool failed;
    sem_t over;
};
} // namespace

/* Not the caller's, which may be small. */
static const size_t COMPILER_STACK_BYTES = size_t{32} << 20;

static thread_local Attempt *ownAttempt;

static void stopThisThread(void *, const char *reason, bool)
{
    if (!ownAttempt) {
        llvm::errs() << "LLVM ERROR: " << reason << "\n";
        return;
    }
    ownAttempt->reason = reason;
    ownAttempt->failed = true;
    sem_post(&ownAttempt->over);
    for (;;)
        pause();
}

static void *runAttempt(void *attempt)
{
    ownAttempt = static_cast<Attempt *>(attempt);
    /* LLVM sets its own, which AddressSanitizer would unmap at the thread's end. */
    stack_t forSignals;
    sigaltstack(nullptr, &forSignals);
    ownAttempt->work();
    sigaltstack(&forSignals, nullptr);
    sem_post(&ownAttempt->over);
    return nullptr;
}

bool survivesFatalErrors(const std::function<void()> &work, std::string &reason)
{
    /* A process has one handler. */
    static std::mutex turn;
    const std::lock_guard<std::mutex> held(turn);
    const llvm::ScopedFatalErrorHandler handler(stopThisThread);

    Attempt attempt{work, reason, false, {}};
    sem_init(&attempt.over, 0, 0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK_BYTES);
    pthread_t thread;
    const bool started = pthread_create(&thread, &attributes, runAttempt, &attempt) == 0;
    pthread_attr_destroy(&attributes);
    if (!started) {
        reason = "there is no room for the compiler's thread";
        return false;
    }
    while (sem_wait(&attempt.over) != 0) {
    }
    if (attempt.failed)
        pthread_detach(thread);
    else
        pthread_join(thread, nullptr);
    return !attempt.failed;
}
