/* vkblas: HIP's attributes, for a compiler that makes only host code. */
#ifndef VKBLAS_HIP_COMMON_H
#define VKBLAS_HIP_COMMON_H

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif

#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __forceinline__
#define __forceinline__ inline
#endif

#define VKBLAS_NO_KERNELS _Pragma("GCC error \"vkblas has only HIP's host calls, and cannot launch a kernel\"")
#define hipLaunchKernelGGL(...) VKBLAS_NO_KERNELS
#define hipExtLaunchKernelGGL(...) VKBLAS_NO_KERNELS
#define hipLaunchKernel(...) VKBLAS_NO_KERNELS
#define hipLaunchCooperativeKernel(...) VKBLAS_NO_KERNELS
#define hipModuleLaunchKernel(...) VKBLAS_NO_KERNELS

#endif
