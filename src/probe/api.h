/* OpenCL's functions, from a loader or straight from an ICD. */
#pragma once

#include "base/error.h"

/* Ubuntu 20.04 has no newer headers. */
#define CL_TARGET_OPENCL_VERSION 220
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

/* Each with its place in the table that every object of an ICD starts with (cl_khr_icd). */
#define API_FUNCTIONS(X)                                                                           \
    X(clGetPlatformIDs, 0)                                                                         \
    X(clGetPlatformInfo, 1)                                                                        \
    X(clGetDeviceIDs, 2)                                                                           \
    X(clGetDeviceInfo, 3)                                                                          \
    X(clCreateContext, 4)                                                                          \
    X(clCreateCommandQueue, 9)                                                                     \
    X(clCreateBuffer, 14)                                                                          \
    X(clReleaseMemObject, 18)                                                                      \
    X(clCreateProgramWithSource, 26)                                                               \
    X(clBuildProgram, 30)                                                                          \
    X(clGetProgramInfo, 32)                                                                        \
    X(clGetProgramBuildInfo, 33)                                                                   \
    X(clCreateKernel, 34)                                                                          \
    X(clSetKernelArg, 38)                                                                          \
    X(clGetEventInfo, 42)                                                                          \
    X(clFlush, 46)                                                                                 \
    X(clFinish, 47)                                                                                \
    X(clEnqueueReadBuffer, 48)                                                                     \
    X(clEnqueueWriteBuffer, 49)                                                                    \
    X(clEnqueueMapBuffer, 56)                                                                      \
    X(clEnqueueUnmapMemObject, 58)                                                                 \
    X(clEnqueueNDRangeKernel, 59)                                                                  \
    X(clSetEventCallback, 81)                                                                      \
    X(clCreateSubBuffer, 82)                                                                       \
    X(clCreateUserEvent, 84)                                                                       \
    X(clSetUserEventStatus, 85)                                                                    \
    X(clCreateImage, 96)                                                                           \
    X(clEnqueueFillBuffer, 102)

#define API_DECLARE(name, place) typeof(name) *(name);
extern struct api {
    API_FUNCTIONS(API_DECLARE)
} api;

bool api_open_loader(const char *loader, struct error *err);
/* Fills only clGetPlatformIDs. The error is the dynamic linker's own, where it has one. */
bool api_open_icd(const char *library, struct error *err);
/* Without a loader, takes the functions of this platform or device. */
void api_choose(const void *object);
/* The file that serves this platform, or NULL. */
const char *api_library_of(cl_platform_id platform);

/* A context's callback. succeeded() adds what it was told to the next error. */
void api_hear_reason(const char *reason, const void *detail, size_t size, void *own);
bool succeeded(const char *call, cl_int status, struct error *err);
