/* Makes the command believe that it has a GPU, which then fails to start unless it is really there. */

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap wants this name
int __wrap_ss_gpu_count(void);
int __wrap_ss_gpu_count(void) {
    return 1;
}
// NOLINTEND(bugprone-reserved-identifier)
