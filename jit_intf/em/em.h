/* libem, an execution manager (EM) for virtual machines. This header includes all the others. */
#ifndef EM_EM_H
#define EM_EM_H

#include <em/base.h>
#include <em/code.h>
#include <em/config.h>
#include <em/file.h>
#include <em/graph.h>
#include <em/horizon.h>
#include <em/host.h>
#include <em/manager.h>
#include <em/origin.h>
#include <em/profile.h>
#include <em/report.h>
#include <em/sample.h>
#include <em/snapshot.h>
#include <em/step.h>
#include <em/trace.h>
#include <em/value.h>
#include <em/vm.h>

#endif
