/* A temporary working folder, as cmocka's set-up and tear-down. */
#ifndef OC_TEST_SCRATCH_H
#define OC_TEST_SCRATCH_H

int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

#define SCRATCH_TEST(name)                                                                         \
    cmocka_unit_test_setup_teardown(name, enter_scratch_folder, leave_scratch_folder)

#endif
