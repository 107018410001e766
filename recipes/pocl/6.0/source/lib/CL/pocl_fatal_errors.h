/* LLVM ends the process at what it cannot compile. */
#pragma once

#include <functional>
#include <string>

/* Runs `work`. If LLVM reports a fatal error, this returns false with its reason, and `work` stands
 * still for ever: nothing that it has touched may be freed. */
bool survivesFatalErrors(const std::function<void()> &work, std::string &reason);
