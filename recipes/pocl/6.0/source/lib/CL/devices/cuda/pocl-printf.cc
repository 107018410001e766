/* vprintf takes a format of C's, and the address of a structure with the values. OpenCL's formats
 * are known when a kernel is compiled, so each is translated here: a vector becomes a list. */
#include "pocl-printf.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <cstring>

namespace
{

enum {
    MOST_VALUES = 32, /* in one call of vprintf */
    GLOBAL_SPACE = 1,
};

/* %[style][vN][length]letter */
struct Conversion {
    llvm::StringRef style, length;
    char letter;
};

llvm::StringRef takeAny(llvm::StringRef &text, const char *characters)
{
    const llvm::StringRef taken = text.take_front(text.find_first_not_of(characters));
    text = text.drop_front(taken.size());
    return taken;
}

/* Consumes what follows a percent sign. The letter is 0 if the text ends. */
Conversion takeConversion(llvm::StringRef &text)
{
    Conversion conversion{takeAny(text, "-+ #.0123456789"), "", 0};
    if (text.consume_front("v"))
        takeAny(text, "0123456789");
    conversion.length = takeAny(text, "hl");
    if (!text.empty())
        conversion.letter = text.front();
    text = text.substr(1);
    return conversion;
}

/* The calls of vprintf that stand for one of printf. */
class Printer
{
  public:
    explicit Printer(llvm::CallInst *call)
        : module(*call->getModule()), builder(call), failed(builder.getFalse())
    {
    }

    void translate(llvm::StringRef text, llvm::ArrayRef<llvm::Use> arguments)
    {
        while (!text.empty()) {
            format += text.take_front(text.find('%'));
            text = text.substr(text.find('%'));
            if (!text.consume_front("%"))
                break;
            const Conversion conversion = takeConversion(text);
            if (conversion.letter == '%') {
                format += "%%";
            } else if (conversion.letter && std::strchr("diouxXfFeEgGaAcsp", conversion.letter) &&
                       !arguments.empty()) {
                addArgument(conversion, arguments.front());
                arguments = arguments.drop_front();
            } else {
                failed = builder.getTrue();
            }
        }
        flush();
    }

    /* OpenCL leaves this undefined. It works for the formats that C has too. */
    void passOn(llvm::Value *text, llvm::ArrayRef<llvm::Use> arguments)
    {
        for (llvm::Value *argument : arguments)
            values.push_back(argument->getType()->isPointerTy() ? generic(argument) : argument);
        callDriver(text);
    }

    llvm::Value *result()
    {
        return builder.CreateSExt(failed, builder.getInt32Ty());
    }

  private:
    llvm::Module &module;
    llvm::IRBuilder<> builder;
    llvm::Value *failed;
    std::string format;
    std::vector<llvm::Value *> values;

    llvm::Type *addressType()
    {
        return llvm::PointerType::get(builder.getInt8Ty(), 0);
    }

    llvm::Value *generic(llvm::Value *pointer)
    {
        return builder.CreatePointerBitCastOrAddrSpaceCast(pointer, addressType());
    }

    void addArgument(const Conversion &conversion, llvm::Value *argument)
    {
        const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(argument->getType());
        const unsigned lanes = vector ? vector->getNumElements() : 1;
        if (values.size() + lanes > MOST_VALUES)
            flush();
        for (unsigned i = 0; i < lanes; i++) {
            format += i ? ",%" : "%";
            format += conversion.style;
            addValue(conversion, vector ? builder.CreateExtractElement(argument, i) : argument);
            format += conversion.letter;
        }
    }

    void addValue(const Conversion &conversion, llvm::Value *value)
    {
        const llvm::Type *type = value->getType();
        if (type->isFloatingPointTy()) {
            value = builder.CreateFPExt(value, builder.getDoubleTy());
        } else if (type->isPointerTy()) {
            value = generic(value);
        } else if (type->isIntegerTy() && std::strchr("diouxXc", conversion.letter)) {
            const llvm::StringRef length = conversion.length;
            const unsigned bits = length == "hh" ? 8 : length == "h" ? 16 : length == "l" ? 64 : 32;
            const bool hasSign = conversion.letter == 'd' || conversion.letter == 'i';
            value = builder.CreateIntCast(value, builder.getIntNTy(bits), hasSign);
            value = builder.CreateIntCast(value, builder.getIntNTy(std::max(bits, 32U)), hasSign);
            format += bits == 64 ? "ll" : "";
        }
        values.push_back(value);
    }

    void flush()
    {
        callDriver(builder.CreateGlobalString(format, "printf_format", GLOBAL_SPACE, &module));
        format.clear();
        values.clear();
    }

    void callDriver(llvm::Value *text)
    {
        std::vector<llvm::Type *> types;
        types.reserve(values.size() + 1);
        for (const llvm::Value *value : values)
            types.push_back(value->getType());
        types.push_back(builder.getInt64Ty()); /* aligns it, and keeps it from being empty */
        auto *layout = llvm::StructType::get(module.getContext(), types);
        llvm::BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
        llvm::Value *list = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(layout);
        for (unsigned i = 0; i < values.size(); i++)
            builder.CreateStore(values[i], builder.CreateStructGEP(layout, list, i));
        const llvm::FunctionCallee driver = module.getOrInsertFunction(
            "vprintf", builder.getInt32Ty(), addressType(), addressType());
        llvm::Value *status = builder.CreateCall(driver, {generic(text), generic(list)});
        failed = builder.CreateOr(failed, builder.CreateICmpSLT(status, builder.getInt32(0)));
    }
};

} // namespace

void lowerPrintf(llvm::Module &module)
{
    llvm::Function *function = module.getFunction("printf");
    if (!function)
        return;
    for (llvm::User *user : llvm::make_early_inc_range(function->users())) {
        auto *call = llvm::dyn_cast<llvm::CallInst>(user);
        if (!call)
            continue;
        Printer printer(call);
        const llvm::ArrayRef<llvm::Use> arguments(call->arg_begin() + 1, call->arg_end());
        llvm::StringRef format;
        if (llvm::getConstantStringInfo(call->getArgOperand(0), format))
            printer.translate(format, arguments);
        else
            printer.passOn(call->getArgOperand(0), arguments);
        call->replaceAllUsesWith(printer.result());
        call->eraseFromParent();
    }
}
