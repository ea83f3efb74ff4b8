#ifndef FOG_FAULTS_INTERPOSE_H
#define FOG_FAULTS_INTERPOSE_H

/* A function of libc's that the program defines, so that its shared libraries call it too. */
#define INTERPOSED __attribute__((visibility("default")))

#endif
