/* What the system needs to be told before a program does anything else. */
#ifndef OC_STARTUP_H
#define OC_STARTUP_H

void oc_prepare_process(void);

/* Call this only while the process has one thread. */
void oc_set_environment(const char *name, const char *value);

#endif
