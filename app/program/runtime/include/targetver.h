#pragma once

// It only chooses a version of Windows.
