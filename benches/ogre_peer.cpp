// Times an installed OGRE 14 on a folder of .material files, with no window and no GPU.
// docs/performance.md says how to build it. The last line printed is JSON, as from `throughput`.

#include <Ogre.h>
#include <OgreScriptCompiler.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

namespace {

const Ogre::String GROUP = "Timed";

/// The text of each script, by name, which is also the load order.
using Scripts = std::map<std::string, std::string>;

Scripts read_scripts(const std::filesystem::path& folder) {
    Scripts scripts;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".material") {
            std::ostringstream text;
            text << std::ifstream(entry.path(), std::ios::binary).rdbuf();
            scripts[entry.path().filename().string()] = text.str();
        }
    }
    return scripts;
}

/// Counts errors, since a run that has any has not done the whole job.
struct ErrorCounter : Ogre::ScriptCompilerListener {
    size_t errors = 0;

    void handleError(Ogre::ScriptCompiler*, Ogre::uint32, const Ogre::String& file, int line,
                     const Ogre::String& message) override {
        std::cerr << file << ':' << line << ": " << message << '\n';
        ++errors;
    }
};

double compile_once(Scripts& scripts) {
    const auto start = std::chrono::steady_clock::now();
    for (auto& [name, text] : scripts) {
        Ogre::DataStreamPtr stream =
            std::make_shared<Ogre::MemoryDataStream>(name, text.data(), text.size());
        Ogre::ScriptCompilerManager::getSingleton().parseScript(stream, GROUP);
    }
    Ogre::ResourceGroupManager::getSingleton().clearResourceGroup(GROUP);
    const auto elapsed = std::chrono::steady_clock::now() - start;
    return std::chrono::duration<double, std::milli>(elapsed).count();
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2 || argc > 3 || !std::filesystem::is_directory(argv[1])) {
        std::cerr << "usage: ogre_peer DIR [RUNS]\n";
        return 2;
    }
    const int runs = argc == 3 ? std::max(1, std::atoi(argv[2])) : 3;

    Ogre::LogManager logs;
    logs.createLog("peer", true, false, true)->setMinLogLevel(Ogre::LML_CRITICAL);
    Ogre::Root root("", "", "");
    Ogre::DefaultTextureManager textures;
    Ogre::MaterialManager::getSingleton().initialise();
    Ogre::ResourceGroupManager::getSingleton().addResourceLocation(argv[1], "FileSystem", GROUP);

    ErrorCounter counter;
    Scripts scripts = read_scripts(argv[1]);
    Ogre::ScriptCompilerManager::getSingleton().setListener(&counter);

    std::vector<double> times(runs);
    std::generate(times.begin(), times.end(), [&] { return compile_once(scripts); });
    std::sort(times.begin(), times.end());

    size_t bytes = 0;
    for (const auto& [name, text] : scripts) {
        bytes += text.size();
    }
    std::cout << R"({"bytes":)" << bytes << R"(,"min_ms":)" << times.front() << R"(,"median_ms":)"
              << times[times.size() / 2] << "}\n";
    return counter.errors == 0 ? 0 : 1;
}
