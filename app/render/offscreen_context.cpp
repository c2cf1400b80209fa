#include <glad/glad.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>

#include "base/error.hpp"
#include "render/picture.hpp"

namespace gridlens::render {
namespace {

// GPUs come first in EGL's list, and Mesa's software renderer last.
std::vector<EGLDisplay> displays() {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 32> devices{};
  EGLint count = 0;
  if (query != nullptr) query(devices.size(), devices.data(), &count);
  std::vector<EGLDisplay> found(count);
  for (int i = 0; i < count; ++i) found[i] = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr);
  return found;
}

EGLContext contextOn(EGLDisplay display) {
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return nullptr;
  constexpr std::array<EGLint, 7> kAttributes{
      EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kAttributes.data());
}

}  // namespace

OffscreenContext::OffscreenContext() {
  for (EGLDisplay display : displays()) {
    display_ = display;
    context_ = contextOn(display);
    if (context_ != nullptr) break;
  }
  if (context_ == nullptr || eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE ||
      gladLoadGLLoader(reinterpret_cast<GLADloadproc>(eglGetProcAddress)) == 0)
    fail("no EGL driver offers OpenGL 3.3; install Mesa's (libegl-mesa0 and libgl1-mesa-dri on Debian and Ubuntu)");
}

OffscreenContext::~OffscreenContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

std::string OffscreenContext::renderer() const { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

}  // namespace gridlens::render
