/* The start of both GPU programs. nvcc compiles them; for OpenCL the build joins the same headers
 * into one text, with the other prelude. A program first defines OC_STORED_BITS as 32 or 16. */
#ifdef __CUDACC__
#include "kernels/device/prelude_cuda.h"
#else
#include "kernels/device/prelude_opencl.h"
#endif

#include "kernels/device/layout.h"
#include "kernels/device/row_places.h"

/* Compact kernels keep within 32 KB of local memory and need fewer registers, at the price of a few
 * more instructions. Some devices have no more local memory than that. AMD's cards may have 64 KB,
 * but the other kernels spill there. */
#if defined(__AMDGCN__) || OC_LOCAL_BYTES < 4 * OC_PADDED_ROW_POINTS
#define OC_IS_COMPACT 1
#else
#define OC_IS_COMPACT 0
#endif

/* The order matters. */
// clang-format off
#include "kernels/device/screen.h"
#include "kernels/device/half.h"
#include "kernels/device/number.h"
#include "kernels/device/group.h"
#include "kernels/device/chunks.h"
#include "kernels/device/group_fft.h"
#include "kernels/device/energies.h"
#if OC_STORED_BITS == 16
#include "kernels/device/interpolation_taps.h"
#include "kernels/device/interpolation.h"
#endif
#include "kernels/device/peak_sums.h"
#include "kernels/device/survivors.h"
#include "kernels/device/staged_bytes.h"
#include "kernels/device/peaks.h"
#if OC_GROUP_THREADS >= OC_FFT_THREADS && OC_LOCAL_BYTES >= 4 * OC_FFT_LOCAL_FLOATS
#include "kernels/device/columns.h"
#include "kernels/device/rows.h"
#include "kernels/device/bin_order.h"
#if OC_NVIDIA_GENERATION >= 7
#include "kernels/device/chain.h"
#endif
#endif
// clang-format on
