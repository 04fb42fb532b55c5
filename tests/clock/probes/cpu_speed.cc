// Asks Abseil for the CPU's speed, as its locks do when they are first contended.
#include <absl/base/internal/sysinfo.h>
#include <stdio.h>
#include <unistd.h>

int main() {
    printf("%.0f Hz\n", absl::base_internal::NominalCPUFrequency());
    pause();
}
