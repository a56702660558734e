// The numbers under which released journals store the files of registers.
#pragma once

#include "kernel/commit.h"

namespace secnvm::test::file {

inline constexpr Register::File root{0};
inline constexpr Register::File small_root{1};
inline constexpr Register::File reencryption{2};
inline constexpr Register::File pub_bounds{3};
inline constexpr Register::File combining_buffer{4};
inline constexpr Register::File recovery_root{5};
inline constexpr Register::File bitmap{6};

}  // namespace secnvm::test::file
